package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// mostFindings is the number of findings that are printed under a verdict that falls short.
const mostFindings = 5

// commit is a real commit that drops or renames something, with its label.
type commit struct {
	id, label string
	// needed lists files that the commit had to change, because they used what it drops.
	needed []string
}

// readCommits reads rows of repository, commit, label, what goes away, and files. It groups them by repository.
func readCommits(file string) (map[string][]commit, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	commits := map[string][]commit{}
	for i, line := range strings.Split(string(text), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		fields := strings.Split(line, "\t")
		if len(fields) != 5 || fields[2] != "sound" && fields[2] != "faulty" {
			return nil, fmt.Errorf("%s:%d: want five fields between tabs, with sound or faulty as the third", file, i+1)
		}
		c := commit{id: fields[1], label: fields[2]}
		if fields[4] != "-" {
			c.needed = strings.Split(fields[4], ",")
		}
		commits[fields[0]] = append(commits[fields[0]], c)
	}
	return commits, nil
}

// trial is the answer of write_check for one tree.
type trial struct {
	// kind is the commit's label, or "forgotten" when one of its files was put back.
	kind, verdict string
	// named is true when a finding that counts lies in the file that was put back.
	named bool
}

// reportReplay checks each commit as it was merged, and again with each needed file put back as if it had been forgotten.
// The clone of a repository owner/name is the folder of that path under clones.
func reportReplay(out io.Writer, r runner, rows, clones string) error {
	commits, err := readCommits(rows)
	if err != nil {
		return err
	}
	var table strings.Builder
	var all []trial
	var failures []error
	for _, repository := range slices.Sorted(maps.Keys(commits)) {
		p := replay{survey: survey{runner: r}, out: out, repository: repository}
		failures = append(failures, p.all(filepath.Join(clones, repository), commits[repository]))
		table.WriteString(replayRow(repository, p.trials))
		all = append(all, p.trials...)
	}
	fmt.Fprintln(out, "| repository | sound | `ok` | `rejected` | faulty | `ok` | forgotten files | `ok` | named |\n|---|---|---|---|---|---|---|---|---|")
	fmt.Fprint(out, table.String(), replayRow("all", all))
	return errors.Join(failures...)
}

func replayRow(name string, trials []trial) string {
	n := map[string]int{}
	for _, t := range trials {
		n[t.kind]++
		if n[t.kind+" "+t.verdict]++; t.named {
			n["named"]++
		}
	}
	return fmt.Sprintf("| %s | %d | %d | %d | %d | %d | %d | %d | %d |\n", name,
		n["sound"], n["sound ok"], n["sound rejected"], n["faulty"], n["faulty ok"], n["forgotten"], n["forgotten ok"], n["named"])
}

// replay takes one scratch checkout, and one store, through the commits of a repository.
type replay struct {
	survey
	out        io.Writer
	repository string
	trials     []trial
}

func (p *replay) all(clone string, commits []commit) (err error) {
	if clone, err = filepath.Abs(clone); err != nil {
		return err
	}
	if p.root, err = os.MkdirTemp("", "sworn-replay-"); err != nil {
		return err
	}
	if !p.git("clone", "--shared", "--no-checkout", "--", clone, ".") {
		return errors.Join(append(p.failures, os.RemoveAll(p.root))...)
	}
	err = p.run(func() {
		for _, c := range commits {
			if p.checkOut(c) {
				p.check(c, "")
			}
			for _, file := range c.needed {
				if p.checkOut(c) && p.git("restore", "--source", c.id+"^", "--staged", "--worktree", "--", file) {
					p.check(c, file)
				}
			}
		}
	})
	return errors.Join(err, os.RemoveAll(p.root))
}

func (p *replay) checkOut(c commit) bool { return p.git("checkout", "--force", "--detach", c.id, "--") }

// git runs a command in the scratch checkout, and returns whether it worked.
func (p *replay) git(args ...string) bool {
	cmd := exec.Command("git", append([]string{"--literal-pathspecs", "-C", p.root}, args...)...)
	if said, err := cmd.CombinedOutput(); err != nil {
		return p.fail(p.repository+": git "+strings.Join(args, " "), fmt.Sprintf("%v: %s", err, said))
	}
	return true
}

// check asks for the verdict on the checkout, and prints it if it falls short. forgotten is the file that was put back, if any.
func (p *replay) check(c commit, forgotten string) {
	check := struct {
		Verdict         string
		Stated, Derived []finding
	}{Verdict: "no answer"}
	p.step(&check, "query", "write_check", "--diff", c.id+"^", "--limit", page)
	found := slices.DeleteFunc(slices.Concat(check.Stated, check.Derived), func(f finding) bool { return f.Severity == "warning" })
	t := trial{kind: c.label, verdict: check.Verdict}
	switch {
	case forgotten != "":
		t.kind, t.named = "forgotten", slices.ContainsFunc(found, func(f finding) bool { return f.Path == forgotten })
		if !t.named {
			fmt.Fprintf(p.out, "%s %.9s: %s, with no finding in the forgotten %s\n", p.repository, c.id, t.verdict, forgotten)
		}
	case (t.verdict == "ok") != (c.label == "sound"):
		fmt.Fprintf(p.out, "%s %.9s: %s, but %s\n", p.repository, c.id, c.label, t.verdict)
		for _, f := range found[:min(len(found), mostFindings)] {
			fmt.Fprintf(p.out, "\t%s %s in %s: %.300s\n", f.Severity, f.Code, f.Path, f.Message)
		}
	}
	p.trials = append(p.trials, t)
}
