package api

import "example.com/hookline/internal/model"

// PageQuery contains the pagination parameters, and is embedded in the input of a list route. It is exported, like the
// other embedded types of this package, because huma ignores unexported embedded structs.
type PageQuery struct {
	Limit  int    `query:"limit" default:"50" minimum:"1" maximum:"500" doc:"The maximum number of items to return."`
	Cursor string `query:"cursor" doc:"The nextCursor of the previous page."`
}

func (q PageQuery) toPaging() model.Paging { return model.Paging(q) }

type list[T any] struct {
	Items      []T    `json:"items"`
	NextCursor string `json:"nextCursor,omitempty" doc:"Absent on the last page."`
}

// toListResponse applies convert to each item of page.
func toListResponse[S, T any](page model.Page[S], convert func(S) T) list[T] {
	items := make([]T, len(page.Items))
	for i, item := range page.Items {
		items[i] = convert(item)
	}
	return list[T]{Items: items, NextCursor: page.NextCursor}
}
