# The standard library: what its functions compute, and their effects.
name: python
language: python
values:
  prefixes: builtins.
  functions:
    - {call: str, is: text}
    - {call: len, is: length}
    - {call: list tuple, is: copy}
    - {call: dict, is: map_copy}
    - {call: range, is: range}
    - {call: enumerate, is: pairs, args: 1}
    - {call: reversed, is: reversed}
    - {call: map, is: map, args: 2, of: [1, 0]}
    - {call: filter, is: filter, of: [1, 0]}
    - {call: getattr, is: member}
    - {call: print, is: nothing}
    - {call: sys.exit, is: exit}
    - {call: staticmethod classmethod property textwrap.dedent os.path.abspath os.path.realpath, is: same}
    - {call: typing.cast, is: same, of: [1]}
    - {call: os.getenv os.environ.get, is: setting}
    - {call: importlib.import_module, is: import}
    - {call: os.path.join pathlib.Path, is: path_resolve}
    - {call: os.path.dirname, is: path_dir}
    - {call: os.path.basename, is: path_base}
    - {call: io.StringIO, is: builder}
  texts:
    - {call: format, is: format_braces}
    - {call: join, is: join, of: [1, 0]}
    - {call: lower, is: lower}
    - {call: upper, is: upper}
    - {call: strip, is: trim}
    - {call: lstrip, is: trim_start}
    - {call: rstrip, is: trim_end}
    - {call: replace, is: replace}
    - {call: removeprefix, is: trim_prefix}
    - {call: removesuffix, is: trim_suffix}
    - {call: split, is: split, args: 2}
    - {call: resolve, is: same}
    - {call: startswith, is: starts_with, args: 2}
    - {call: endswith, is: ends_with, args: 2}
  collections:
    - {call: append add, is: push}
    - {call: extend update, is: update}
    - {call: insert, is: insert}
    - {call: setdefault, is: set_default}
    - {call: get, is: get}
    - {call: keys, is: keys}
    - {call: values, is: values}
    - {call: items, is: pairs}
    - {call: copy, is: merge}
  builders:
    - {call: write, is: write}
    - {call: getvalue, is: built}
