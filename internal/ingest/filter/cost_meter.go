package filter

import (
	"errors"
	"fmt"
	"regexp"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/interpreter"
)

// A unit of cost is one step of CEL's interpreter, or work that takes about as long.
const (
	costLimit = 20_000

	textBytesPerUnit  = 128
	jsonBytesPerUnit  = 8
	matchStepsPerUnit = 32
	timeZoneCost      = 200 // CEL reads the time zone from disk on each call

	maxTotalPatternSize = 2000 // instructions in all compiled regular expressions of one CEL expression
)

var errCostLimit = errors.New("exceeded its cost limit; change it to process less of the data")

// A costMeter computes the cost of an expression's calls from their arguments. CEL's own costs depend
// on static types, which data does not have: concatenating two 1 MB strings would cost as much as
// adding two numbers.
type costMeter struct {
	source           *ast.SourceInfo
	patternSizes     map[ref.Val]int // instruction counts by regular expression; filled during compilation
	totalPatternSize int
}

// CallCost implements cost.ActualCostEstimator.
func (m *costMeter) CallCost(function, _ string, args []ref.Val, _ ref.Val) *uint64 {
	return new(uint64(m.computeCallCost(function, args)))
}

func (m *costMeter) computeCallCost(function string, args []ref.Val) int {
	cost := 1
	for _, arg := range args {
		cost += computeTextCost(arg)
	}
	if len(args) != 2 {
		return cost
	}
	left, right := args[0], args[1]
	list, rightIsList := right.(traits.Lister)
	switch function {
	case operators.Equals, operators.NotEquals:
		if isAggregate(left) && isAggregate(right) {
			cost += computeValueCost(left, costLimit) + computeValueCost(right, costLimit)
		}
	case operators.In:
		if rightIsList && isAggregate(left) {
			cost += computeValueCost(list, costLimit)
		} else if rightIsList {
			cost *= 1 + getListLength(list)/4
		}
	case operators.Add:
		if _, accumulating := left.(traits.MutableLister); !accumulating {
			cost += getListLength(left)
		}
		cost += getListLength(right)
	case overloads.Matches:
		text, _ := left.(types.String)
		cost += len(text) * m.patternSizes[right] / matchStepsPerUnit
	default:
		if left.Type() == types.TimestampType && right.Type() == types.StringType {
			cost += timeZoneCost
		}
	}
	return cost
}

func computeTextCost(v ref.Val) int {
	switch text := v.(type) {
	case types.String:
		return len(text) / textBytesPerUnit
	case types.Bytes:
		return len(text) / textBytesPerUnit
	}
	return 0
}

func isAggregate(v ref.Val) bool {
	_, ok := v.(traits.Iterable)
	return ok
}

func getListLength(v ref.Val) int {
	if list, ok := v.(traits.Lister); ok {
		return int(list.Size().(types.Int))
	}
	return 0
}

// computeValueCost returns the cost of traversing v. It stops counting once the cost exceeds limit.
func computeValueCost(v ref.Val, limit int) int {
	cost := 1 + computeTextCost(v)
	switch aggregate := v.(type) {
	case *jsonObject:
		cost += len(aggregate.text) / jsonBytesPerUnit
	case traits.Iterable:
		for iterator := aggregate.Iterator(); cost <= limit && iterator.HasNext() == types.True; {
			element := iterator.Next()
			if members, ok := v.(traits.Mapper); ok {
				element = members.Get(element)
			}
			cost += computeValueCost(element, limit-cost)
		}
	}
	return cost
}

// decorateCall replaces the calls of matches and of the operators in operations, for two reasons:
//   - CEL counts a call's cost after the call, which is too late if its time is not linear in its
//     arguments. The replacement checks the cost first.
//   - JSON has one number type and CEL has several. The replacement's arithmetic accepts mixed operands.
func (m *costMeter) decorateCall(step interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
	call, ok := step.(interpreter.InterpretableCall)
	if !ok || len(call.Args()) != 2 {
		return step, nil
	}
	operate := operations[call.Function()]
	if call.Function() == overloads.Matches {
		var err error
		if operate, err = m.compileMatchOperation(call.Args()[1]); err != nil {
			return nil, fmt.Errorf("at %s: %w", formatLocation(m.source.GetStartLocation(call.Args()[1].ID())), err)
		}
	}
	if operate == nil {
		return step, nil
	}
	return interpreter.NewCall(call.ID(), call.Function(), call.OverloadID(), call.Args(), func(args ...ref.Val) ref.Val {
		if m.computeCallCost(call.Function(), args) > costLimit {
			return types.WrapErr(errCostLimit)
		}
		return operate(args[0], args[1])
	}), nil
}

type operation func(left, right ref.Val) ref.Val

var operations = map[string]operation{
	operators.Equals:    types.Equal,
	operators.NotEquals: func(left, right ref.Val) ref.Val { return types.Bool(types.Equal(left, right) != types.True) },
	operators.In:        func(left, right ref.Val) ref.Val { return callTraitMethod(traits.Container.Contains, right, left) },
	operators.Add:       newArithmeticOperation(traits.Adder.Add),
	operators.Subtract:  newArithmeticOperation(traits.Subtractor.Subtract),
	operators.Multiply:  newArithmeticOperation(traits.Multiplier.Multiply),
	operators.Divide:    newArithmeticOperation(traits.Divider.Divide),
}

func callTraitMethod[Trait any](method func(Trait, ref.Val) ref.Val, receiver, arg ref.Val) ref.Val {
	if implementer, ok := receiver.(Trait); ok {
		return method(implementer, arg)
	}
	return types.NewErrFromString("no such overload")
}

func newArithmeticOperation[Trait any](method func(Trait, ref.Val) ref.Val) operation {
	return func(left, right ref.Val) ref.Val {
		if integer, ok := left.(types.Int); ok && right.Type() == types.DoubleType {
			left = types.Double(integer)
		} else if integer, ok := right.(types.Int); ok && left.Type() == types.DoubleType {
			right = types.Double(integer)
		}
		return callTraitMethod(method, left, right)
	}
}

// compileMatchOperation returns the operation for a call of matches, whose pattern must be a literal.
func (m *costMeter) compileMatchOperation(pattern interpreter.InterpretableV2) (operation, error) {
	literal, ok := pattern.(interpreter.InterpretableConst)
	if !ok {
		return nil, errors.New("the pattern of matches must be a string literal")
	}
	text, _ := literal.Value().(types.String)
	size, err := types.RegexProgramSize(string(text))
	if err != nil {
		return nil, err
	}
	m.patternSizes[text] = size
	m.totalPatternSize += size
	if m.totalPatternSize > maxTotalPatternSize {
		return nil, errors.New("the patterns are too large; use fewer or smaller repetitions")
	}
	compiled, err := regexp.Compile(string(text))
	return func(left, _ ref.Val) ref.Val {
		return callTraitMethod(func(s types.String, _ ref.Val) ref.Val { return types.Bool(compiled.MatchString(string(s))) }, left, nil)
	}, err
}
