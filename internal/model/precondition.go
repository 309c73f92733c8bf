package model

// A Precondition is called with the stored value of an entity, under its row lock and in the
// transaction that updates it. An error aborts the update. A nil Precondition always passes.
type Precondition[T any] func(stored *T) error

// Evaluate calls p with stored, unless p is nil.
func (p Precondition[T]) Evaluate(stored *T) error {
	if p == nil {
		return nil
	}
	return p(stored)
}
