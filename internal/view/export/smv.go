package export

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/search/ctl"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

var smv = syntax{and: "&", or: "|", always: "G", eventually: "F", equal: "=", yes: "TRUE", no: "FALSE", choice: "case %v : %v; TRUE : %v; esac"}

// SMV writes a model for NuSMV, with an LTLSPEC for each pattern rule and a
// CTLSPEC for each formula.
func SMV(ctx context.Context, j *Job) (*Result, error) {
	t := &translator{syntax: smv, job: j}
	parts, err := j.parts(ctx, t)
	if err != nil {
		return nil, err
	}
	out := &bytes.Buffer{}
	fmt.Fprintf(out, "-- %s, written by bpelcheck.\nMODULE main\n", comment(j.Model.Info().Name))
	j.writeRuns(out, parts)
	first := 0
	for _, p := range parts {
		for _, c := range p.claims {
			writeSpec(out, c, fmt.Sprintf("at >= %d & at <= %d", first, first+p.last()))
		}
		first += len(p.arrows)
	}
	for _, r := range j.Rules {
		if r.Query == nil {
			continue
		}
		worlds, err := ctl.Unfold(ctx, j.Model, r.Query, r.Config, r.Given)
		if err != nil {
			return nil, err
		}
		t.writeBranching(out, r, worlds)
	}
	return newResult(out, parts), nil
}

func setOf[T any](members []T) string {
	texts := make([]string, len(members))
	for i, m := range members {
		texts[i] = fmt.Sprint(m)
	}
	return "{" + strings.Join(texts, ", ") + "}"
}

func member[T any](variable string, members []T) string {
	if len(members) == 0 {
		return smv.no
	}
	return "(" + variable + " in " + setOf(members) + ")"
}

// writeRuns numbers the states of all parts in a row. The last of each repeats for ever.
func (j *Job) writeRuns(out *bytes.Buffer, parts []*part) {
	var starts, lasts []int
	total := 0
	for _, p := range parts {
		starts, lasts, total = append(starts, total), append(lasts, total+p.last()), total+len(p.arrows)
	}
	fmt.Fprintf(out, "VAR\n  at : 0..%d;\n  step : %d..%d; -- the step just taken, or 0\n", total-1, endOf(system.Endless), len(j.Model.Info().Steps))
	fmt.Fprintf(out, "DEFINE\n  %s := %s & step = 0;\nINIT %s & step = 0\nTRANS case\n", over, member("at", lasts), member("at", starts))
	for i, p := range parts {
		for s, arrows := range p.arrows[:p.last()] {
			fmt.Fprintf(out, "  at = %d : FALSE\n", starts[i]+s)
			for _, a := range arrows {
				fmt.Fprintf(out, "    | (next(at) = %d & next(step) = %d)", starts[i]+a.to, a.symbol)
				if a.symbol != system.Tau {
					out.WriteString(" -- " + comment(j.describe(a.symbol)))
				}
				out.WriteByte('\n')
			}
			out.WriteString("    ;\n")
		}
	}
	out.WriteString("  TRUE : next(at) = at & next(step) = 0;\nesac\n")
}

func writeSpec(out *bytes.Buffer, c *claim, within string) {
	fmt.Fprintf(out, "\n-- %s: %s\nDEFINE\n", comment(c.Name), comment(c.Text))
	for _, p := range c.props {
		fmt.Fprintf(out, "  %s := %s & %s; -- %s\n", p.id, member("step", p.symbols), within, comment(p.text))
	}
	for _, v := range c.history {
		kind := fmt.Sprint("0..", v.most)
		if v.most == 0 {
			kind = "boolean"
		}
		fmt.Fprintf(out, "VAR %[1]s : %[2]s;\nINIT %[1]s = %[3]s\nTRANS next(%[1]s) = (%[4]s)\n", v.id, kind, v.start, v.next)
	}
	fmt.Fprintf(out, "LTLSPEC NAME %s := %s\n", c.id, c.formula)
}

// writeBranching gives a formula a variable of its own. Paths in SMV are
// infinite, so those that end go on in one more world, which no operator sees.
func (t *translator) writeBranching(out *bytes.Buffer, r Rule, worlds *ctl.Worlds) {
	world, beyond := t.fresh("world"), int32(len(worlds.Next))
	fmt.Fprintf(out, "\n-- %[1]s: %[2]s\nVAR %[3]s : 0..%[4]d;\nASSIGN\n  init(%[3]s) := 0;\n  next(%[3]s) := case\n", comment(r.Name), comment(r.Text), world, beyond)
	for w, next := range worlds.Next {
		if len(next) > 0 {
			fmt.Fprintf(out, "    %s = %d : %s;\n", world, w, setOf(next))
		}
	}
	b := branching{worlds, world, fmt.Sprintf("(%s != %d)", world, beyond)}
	fmt.Fprintf(out, "    TRUE : %d;\n  esac;\nCTLSPEC NAME %s := %s\n", beyond, t.identifier(r.Name), b.formula(r.Query.Formula))
}

type branching struct {
	worlds         *ctl.Worlds
	variable, live string
}

func (b branching) formula(f *ctl.Formula) string {
	var args []string
	for _, a := range f.Args {
		args = append(args, b.formula(a))
	}
	// somewhere is true only before the end of a path, and everywhere also after it.
	somewhere := func(i int) string { return smv.all(b.live, args[i]) }
	everywhere := func(i int) string { return smv.any(not(b.live), args[i]) }
	switch f.Op {
	case ctl.True, ctl.False:
		return strings.ToUpper(f.String())
	case ctl.Not:
		return "(" + not(args[0]) + ")"
	case ctl.And:
		return smv.all(args...)
	case ctl.Or:
		return smv.any(args...)
	case ctl.Imply:
		return "(" + args[0] + " -> " + args[1] + ")"
	case ctl.EX, ctl.EF, ctl.AF:
		return "(" + map[ctl.Op]string{ctl.EX: "EX", ctl.EF: "EF", ctl.AF: "AF"}[f.Op] + " " + somewhere(0) + ")"
	case ctl.AX, ctl.AG, ctl.EG:
		return "(" + map[ctl.Op]string{ctl.AX: "AX", ctl.AG: "AG", ctl.EG: "EG"}[f.Op] + " " + everywhere(0) + ")"
	case ctl.EU:
		return "E[" + args[0] + " U " + somewhere(1) + "]"
	case ctl.AU:
		return "A[" + args[0] + " U " + somewhere(1) + "]"
	default:
		return member(b.variable, b.worlds.True[f])
	}
}
