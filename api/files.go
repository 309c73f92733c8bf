package api

import (
	"context"

	"example.com/hookline/internal/model"
)

func (s *server) registerFileRoutes() {
	s.registerNoContentRoute(operation{
		id: "rememberFile", route: "POST /v1/files", permission: model.PermissionPublish, summary: "Record a file that is about to be published",
		description: "`hookline publish` uses this to distinguish a repeated run of a file from a different file. Only digests are stored.",
	}, s.recordFile)
	s.registerRoute(operation{
		id: "listFiles", route: "GET /v1/files", permission: model.PermissionPublish, summary: "List the published files that start with a given event",
		description: "Not paginated. Oldest first.",
	}, s.listFiles)
}

func (s *server) recordFile(ctx context.Context, actor model.Actor, in *struct{ Body model.PublishedFile }) error {
	return s.Files.RecordFile(ctx, actor, in.Body)
}

type listFilesInput struct {
	Head string `query:"head" doc:"The digest of the file's first event."`
}

func (s *server) listFiles(ctx context.Context, actor model.Actor, in *listFilesInput) (list[model.PublishedFile], error) {
	files, err := s.Files.ListFiles(ctx, actor, in.Head)
	return list[model.PublishedFile]{Items: files}, err
}
