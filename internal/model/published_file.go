package model

// A PublishedFile is the fingerprint of a file that `hookline publish` has sent. A later run uses it to detect
// whether its input is the same file, that file with appended events, or a different file.
type PublishedFile struct {
	FirstEventDigest string `json:"head" doc:"The digest of its first event." pattern:"^[0-9a-f]{32}$"`
	Digest           string `json:"digest" doc:"The digest of all its events." pattern:"^[0-9a-f]{32}$"`
	EventCount       int    `json:"events" doc:"The number of its events." minimum:"1"`
}
