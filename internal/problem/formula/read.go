package formula

import (
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"
)

// reader turns the parser's tree into an Expr.
type reader struct {
	source
	names []string
	nodes int
}

var binaryOperators = map[string]Op{
	"+": Add, "-": Sub, "*": Mul, "/": Div, "^": Pow, "**": Pow, "<": Less, "<=": LessEq,
	"==": Equal, "&&": And, "and": And, "||": Or, "or": Or,
}

func (r *reader) read(node ast.Node) (*Expr, error) {
	if r.nodes++; r.nodes > maxNodes {
		return nil, errTooManyOperations
	}
	place := node.Location().From
	switch n := node.(type) {
	case *ast.IntegerNode:
		return Number(float64(n.Value)), nil
	case *ast.FloatNode:
		return Number(n.Value), nil
	case *ast.IdentifierNode:
		return r.name(place, n.Value)
	case *ast.UnaryNode:
		switch n.Operator {
		case "+":
			return r.read(n.Node)
		case "-":
			return r.operation(Neg, n.Node)
		}
		return r.operation(Not, n.Node)
	case *ast.BinaryNode:
		return r.binary(place, n)
	case *ast.ConditionalNode:
		if n.Exp1 != n.Cond {
			return r.operation(Cond, n.Cond, n.Exp1, n.Exp2)
		}
	case *ast.BuiltinNode:
		return r.call(place, n.Name, n.Arguments)
	case *ast.CallNode:
		if callee, ok := n.Callee.(*ast.IdentifierNode); ok {
			return r.call(place, callee.Value, n.Arguments)
		}
	}
	return nil, r.errorAt(place, "this is not part of a formula; use numbers, names, + - * / ^, comparisons, c ? a : b and functions such as sin(x1)")
}

func (r *reader) binary(place int, n *ast.BinaryNode) (*Expr, error) {
	switch n.Operator {
	case ">":
		return r.operation(Less, n.Right, n.Left)
	case ">=":
		return r.operation(LessEq, n.Right, n.Left)
	case "!=":
		return r.operation(Not, &ast.BinaryNode{Operator: "==", Left: n.Left, Right: n.Right})
	}
	if op, ok := binaryOperators[n.Operator]; ok {
		return r.operation(op, n.Left, n.Right)
	}
	return nil, r.errorAt(place, "formulas have no operator %s; use + - * / ^, comparisons, && and ||", n.Operator)
}

func (r *reader) readAll(nodes []ast.Node) (all []*Expr, err error) {
	all = make([]*Expr, len(nodes))
	for i, node := range nodes {
		if all[i], err = r.read(node); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// writtenOut counts a definition or a shape in full, or a few short ones could stand for a formula of any size.
func (r *reader) writtenOut(e *Expr) (*Expr, error) {
	if r.nodes += e.size() - 1; r.nodes > maxNodes {
		return nil, errTooManyOperations
	}
	return e, nil
}

func (r *reader) shape(place int, name string, operands []ast.Node) (*Expr, error) {
	if !slices.Contains(r.names, "x1") {
		return nil, r.errorAt(place, "%s(…) depends on x1 and x2, which have no value in this setting; give a number", name)
	}
	args, err := r.readAll(operands)
	if err != nil {
		return nil, err
	}
	e, err := shapes[name].condition(args)
	if err != nil {
		return nil, r.errorAt(place, "%s: %w", name, err)
	}
	return r.writtenOut(e)
}

func (r *reader) operation(op Op, operands ...ast.Node) (*Expr, error) {
	args, err := r.readAll(operands)
	if err != nil {
		return nil, err
	}
	if op == Min || op == Max {
		for len(args) > 2 {
			args[1] = Call(op, args[0], args[1])
			args = args[1:]
		}
	}
	return Call(op, args...), nil
}

func (r *reader) name(place int, name string) (*Expr, error) {
	switch {
	case slices.Contains(r.names, name):
		return Variable(name), nil
	case name == "pi":
		return Number(math.Pi), nil
	case r.defined.Has(name):
		e, err := r.defined.lookUp(name, r.names)
		if err != nil {
			return nil, r.errorAt(place, "%w", err)
		}
		return r.writtenOut(e)
	case slices.Contains(functionNames[:], name), shapes[name] != 0, slices.Contains(staircases, name):
		return nil, r.errorAt(place, "%s is a function; write %s(…)", name, name)
	}
	return nil, r.errorAt(place, "%w", UnknownName{name, "name", slices.Concat(r.names, r.defined.names, []string{"pi"})})
}

func (r *reader) call(place int, name string, args []ast.Node) (*Expr, error) {
	index := slices.Index(functionNames[:], name)
	switch op := Op(index); {
	case shapes[name] != 0:
		return r.shape(place, name, args)
	case slices.Contains(staircases, name):
		return r.staircase(place, name, args)
	case name == "pi" || slices.Contains(r.names, name) || r.defined.Has(name):
		return nil, r.errorAt(place, "%s is not a function; write a product with *, as in %s*(…)", name, name)
	case index < 0:
		return nil, r.errorAt(place, "%w", UnknownName{name, "function", slices.Concat(functionNames[Sin:], staircases, []string{"rect", "disc", "polygon"})})
	case op == Min || op == Max:
		if len(args) < 2 {
			return nil, r.errorAt(place, "%s takes 2 or more arguments, not %d", name, len(args))
		}
	case op == Atan2:
		if len(args) != 2 {
			return nil, r.errorAt(place, "atan2 takes 2 arguments, not %d; write atan2(x2, x1)", len(args))
		}
	case len(args) != 1:
		return nil, r.errorAt(place, "%s takes 1 argument, not %d; decimals are written with a point", name, len(args))
	}
	return r.operation(Op(index), args...)
}
