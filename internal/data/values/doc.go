// Package values follows the values that steer a model, in any language.
//
// A condition becomes a [Formula] over terms, and a write a [Stage] of actions. The
// values of a [Term] are divided into finitely many classes at the literals that it
// meets, and a run knows a fact of each term, which tests narrow and writes replace.
// Terms that are compared with each other also share a fact about their relations.
// Every concrete run is a run of this abstraction: whatever is not understood makes
// a value unknown, and where engines read an expression differently, all readings
// are kept.
//
// A language whose variables all live in one scope takes four steps:
//
//  1. Declare them in a [Program], compile its conditions and writes, and finish it.
//  2. For each search make a [Store], keep its [Cells] in the state, and make a
//     [Point] for each write and for each value of each test.
//  3. To pass a point, count its [Store.Ways], and [Store.Take] each on a copy of the cells.
//  4. Give the events of a run that was found to [Table.Explain], for its input values.
//
// A net does steps 2 to 4 by giving its transitions a list of [Op] each. The [Dialect]
// of a program says whether it reads XPath, or a language whose values carry their types.
//
// One with scopes, or with writes to parts of variables, replaces the first step
// with a [Resolver] of its own and a [Compiler].
package values
