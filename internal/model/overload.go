package model

// ErrOverloaded rejects a request for which the node has no capacity. Nothing of the request was stored.
var ErrOverloaded = Errorf(CodeUnavailable, "", "this node is overloaded; try again shortly")
