package model

import (
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
)

// erf is good to 1e-5, and needs no op of its own.
func erf(z *formula.Expr) *formula.Expr {
	return formula.Template("tanh(z*(1.12837917 + z^2*(0.50347904 + 0.04899155*z^2))/(1 + z^2*(0.35531422 + 0.01075103*z^2)))", map[string]*formula.Expr{"z": z})
}

// Erf is the error function, which is what diffusion makes of a step.
func Erf(z *graph.Expr) *graph.Expr {
	return z.Graph().Translate(erf(formula.Variable("z")), func(string) *graph.Expr { return z })
}

// spread is the variable of a smoothed formula.
const spread = "$spread"

// Diffused is a datum whose jumps and kinks diffuse from an onset on. It is exact for a straight one.
func (d Data) Diffused(f *formula.Expr, o Onset) *graph.Expr {
	return d.Smoothed(f, d.Spread(o, d.Problem.Domain.Incentre()))
}

// Smoothed is a datum whose jumps and kinks are spread over a width.
func (d Data) Smoothed(f *formula.Expr, width *graph.Expr) *graph.Expr {
	return d.Translate(smoothed(f), func(name string) *graph.Expr {
		if name == spread {
			return width
		}
		return d.named(graph.Solution{}, name)
	})
}

// Smoothable reports whether Smoothed leaves no jump or kink.
func Smoothable(f problem.Field) bool {
	return f.Formula != nil && len(smoothed(f.Formula).Interfaces()) == 0
}

func smoothed(f *formula.Expr) *formula.Expr {
	rules := map[formula.Op]string{
		formula.Less: "(1 + step)/2", formula.LessEq: "(1 + step)/2",
		formula.Abs: "kink", formula.Max: "(a + b + kink)/2", formula.Min: "(a + b - kink)/2",
		formula.And: "a*b", formula.Or: "a + b - a*b", formula.Not: "1 - a", formula.Cond: "a*b + (1 - a)*c",
	}
	done := map[*formula.Expr]*formula.Expr{}
	var visit func(e *formula.Expr) *formula.Expr
	visit = func(e *formula.Expr) *formula.Expr {
		if len(e.Args) == 0 || !e.Uses("x1") && !e.Uses("x2") {
			return e
		} else if done[e] != nil {
			return done[e]
		}
		args, names := make([]*formula.Expr, len(e.Args)), map[string]*formula.Expr{"b": formula.Number(0), "s": formula.Variable(spread)}
		for i, arg := range e.Args {
			args[i] = visit(arg)
			names[string(rune('a'+i))] = args[i]
		}
		if done[e] = formula.Call(e.Op, args...); rules[e.Op] == "" || !decides(e) {
			return done[e]
		}
		level := formula.Template("b - a", names)
		d1, d2 := level.Derivative("x1"), level.Derivative("x2")
		names["l"], names["d1"], names["d2"], names["curvature"] = level, d1, d2, formula.Call(formula.Add, d1.Derivative("x1"), d2.Derivative("x2"))
		names["w"] = formula.Template("s*sqrt(d1^2 + d2^2 + (s*curvature/2)^2 + 1e-60)", names) // the level changes by this much within the spread
		names["step"] = erf(formula.Template("l/w", names))
		names["kink"] = formula.Template("l*step + w*exp(-(l/w)^2)/sqrt(pi)", names)
		done[e] = formula.Template(rules[e.Op], names)
		return done[e]
	}
	return visit(f)
}

// decides reports whether all that a logical op takes for true or false is 1 or 0.
func decides(e *formula.Expr) bool {
	truths := map[formula.Op]int{formula.And: 2, formula.Or: 2, formula.Not: 1, formula.Cond: 1}
	return !slices.ContainsFunc(e.Args[:truths[e.Op]], func(arg *formula.Expr) bool {
		return !slices.Contains([]formula.Op{formula.Less, formula.LessEq, formula.And, formula.Or, formula.Not}, arg.Op)
	})
}
