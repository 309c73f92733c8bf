package testkit

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// ReleaseCommit is the released version that upgrade tests start from.
const ReleaseCommit = "3a37fa418b3b1290f2b24cfb5ae64025bb99fa35"

// ReleaseBinary returns the path of hookline, built from ReleaseCommit in the git history.
func ReleaseBinary(t testing.TB) string {
	t.Helper()
	binary, err := buildLocked("hookline-"+ReleaseCommit, func(root, binary string) error {
		if _, err := os.Stat(binary); err == nil {
			return nil // a commit is immutable
		}
		sourceDirectory := t.TempDir()
		archive := filepath.Join(sourceDirectory, "source.tar")
		require.NoError(t, runCommand(root, "git", "archive", "--output", archive, ReleaseCommit),
			"the git history must contain the release commit; in a shallow clone, run git fetch --unshallow")
		require.NoError(t, runCommand(sourceDirectory, "tar", "-xf", archive))
		return buildSource(sourceDirectory, binary)
	})
	require.NoError(t, err)
	return binary
}
