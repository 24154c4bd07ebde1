// Reads paths of programs, and prints for each the lines where adding one to a constant changes what work() returns.
const fs = require("fs");

function relevant(text) {
  const values = [], lines = [];
  const lifted = text.replace("export ", "").replace(/\b\d{4}\b/g, (digits, at, whole) => {
    lines.push(whole.slice(0, at).split("\n").length);
    return `K[${values.push(Number(digits)) - 1}]`;
  });
  const program = new Function("K", `"use strict"; ${lifted} return work();`);
  const run = (changed) => JSON.stringify(program(values.map((value, i) => (i === changed ? value + 1 : value))));
  const original = run(-1);
  return [...new Set(lines.filter((_, i) => run(i) !== original))];
}

console.log(JSON.stringify(fs.readFileSync(0, "utf8").split("\n").map((path) => {
  const source = fs.readFileSync(path, "utf8");
  try {
    return relevant(source);
  } catch (error) {
    console.error(source);
    throw error;
  }
})));
