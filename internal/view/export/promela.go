package export

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

var promela = syntax{and: "&&", or: "||", always: "[]", eventually: "<>", equal: "==", yes: "true", no: "false", choice: "(%v -> %v : %v)"}

func claimsOf(parts []*part) (claims []*claim) {
	for _, p := range parts {
		claims = append(claims, p.claims...)
	}
	slices.SortFunc(claims, func(a, b *claim) int { return a.number - b.number })
	return claims
}

// Promela writes a model for Spin, with an ltl formula for each pattern rule.
func Promela(ctx context.Context, j *Job) (*Result, error) {
	parts, err := j.parts(ctx, &translator{syntax: promela, job: j})
	if err != nil {
		return nil, err
	}
	out, claims := &bytes.Buffer{}, claimsOf(parts)
	fmt.Fprintf(out, "/* %s, written by bpelcheck.\n   spin -a m.pml && gcc -o pan pan.c && ./pan -a [-N formula] */\n\n", comment(j.Model.Info().Name))
	fmt.Fprintf(out, "int at; /* the state */\nint step; /* the step just taken, or 0 */\nbool %s; /* the run has ended */\n", over)
	for _, c := range claims {
		declare(out, c)
	}
	out.WriteString("\nactive proctype model() {\n  do\n  :: atomic {\n    !over;\n    d_step { /* take note of the step before, and clear it */\n")
	for _, c := range claims {
		for _, v := range c.history {
			fmt.Fprintf(out, "      %s = %s;\n", v.id, v.next)
		}
		for _, p := range c.props {
			fmt.Fprintf(out, "      %s = false;\n", p.id)
		}
	}
	out.WriteString("      step = 0\n    };\n    if\n")
	first := 1
	for _, p := range parts {
		fmt.Fprintf(out, "    :: at == 0 -> at = %d\n", first)
		j.writeStates(out, first, p)
		first += len(p.arrows)
	}
	out.WriteString("    fi\n  }\n  :: over -> break\n  od\n}\n")
	for _, c := range claims {
		fmt.Fprintf(out, "\n/* %s: %s */\nltl %s { %s }\n", comment(c.Name), comment(c.Text), c.id, c.formula)
	}
	result := newResult(out, parts)
	for _, r := range j.Rules {
		if r.Query != nil {
			result.Omitted = append(result.Omitted, r.Name)
		}
	}
	return result, nil
}

func declare(out *bytes.Buffer, c *claim) {
	fmt.Fprintf(out, "\n/* for %s */\n", comment(c.Name))
	for _, p := range c.props {
		fmt.Fprintf(out, "bool %s; /* %s */\n", p.id, comment(p.text))
	}
	for _, v := range c.history {
		kind := "int"
		if v.most == 0 {
			kind = "bool"
		}
		fmt.Fprintf(out, "%s %s = %s;\n", kind, v.id, v.start)
	}
}

func (j *Job) writeStates(out *bytes.Buffer, first int, p *part) {
	sets := map[symbol]string{}
	for _, c := range p.claims {
		for _, prop := range c.props {
			for _, s := range prop.symbols {
				sets[s] += "; " + prop.id + " = true"
			}
		}
	}
	for s, arrows := range p.arrows {
		for _, a := range arrows {
			fmt.Fprintf(out, "    :: at == %d -> at = %d", first+s, first+a.to)
			if a.symbol != system.Tau {
				fmt.Fprintf(out, "; step = %d%s /* %s */", a.symbol, sets[a.symbol], comment(j.describe(a.symbol)))
			}
			out.WriteByte('\n')
		}
	}
	fmt.Fprintf(out, "    :: at == %d -> %s = true\n", first+p.last(), over)
}
