package postgres

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	binDirEnvVar    = "HOOKLINE_POSTGRES_BIN"
	minMajorVersion = 15
)

// installationGlobs match the directories in which packages install a server without adding it to PATH.
// scripts/need searches the same directories.
var installationGlobs = []string{
	"/usr/lib/postgresql/*/bin",
	"/usr/pgsql-*/bin",
	"/opt/homebrew/opt/postgresql*/bin",
	"/usr/local/opt/postgresql*/bin",
	"/home/linuxbrew/.linuxbrew/opt/postgresql*/bin",
}

var versionPattern = regexp.MustCompile(`\(PostgreSQL\) (\d+)`)

// FindTool returns the path of a program such as pg_dump, from the installation that a new server would use.
func FindTool(name string) (string, error) {
	binDir, err := findBinDir(0)
	if err != nil {
		return "", err
	}
	return exec.LookPath(filepath.Join(binDir, name))
}

type installation struct {
	binDir  string
	version int
}

// findBinDir returns the directory of PostgreSQL's programs for the given major version, or for the newest if version is 0.
func findBinDir(version int) (string, error) {
	var otherVersions []string
	for _, candidate := range findInstallations() {
		if candidate.version == version || version == 0 && candidate.version >= minMajorVersion {
			return candidate.binDir, nil
		}
		otherVersions = append(otherVersions, fmt.Sprintf("%d in %s", candidate.version, candidate.binDir))
	}
	requirement := fmt.Sprintf("PostgreSQL %d or later is needed", minMajorVersion)
	if version != 0 {
		requirement = fmt.Sprintf("the data was written by PostgreSQL %d, and only that version can read it", version)
	}
	foundVersions := cmp.Or(strings.Join(otherVersions, ", "), "none")
	if binDir := os.Getenv(binDirEnvVar); binDir != "" {
		return "", fmt.Errorf("%s; %s is %s, which contains %s", requirement, binDirEnvVar, binDir, foundVersions)
	}
	return "", fmt.Errorf("%s; found %s. Install it, or set %s to the directory of its initdb", requirement, foundVersions, binDirEnvVar)
}

// findInstallations returns the installed servers, newest first.
func findInstallations() []installation {
	var installations []installation
	for _, binDir := range listCandidateDirs() {
		// initdb on PATH may be a symbolic link into the directory that contains the other programs.
		initdb, err := filepath.EvalSymlinks(filepath.Join(binDir, "initdb"))
		if err != nil {
			continue
		}
		binDir = filepath.Dir(initdb)
		if slices.ContainsFunc(installations, func(i installation) bool { return i.binDir == binDir }) {
			continue
		}
		output, _ := exec.Command(filepath.Join(binDir, "postgres"), "--version").Output() // fails for a client-only package
		if match := versionPattern.FindSubmatch(output); match != nil {
			version, _ := strconv.Atoi(string(match[1]))
			installations = append(installations, installation{binDir: binDir, version: version})
		}
	}
	slices.SortStableFunc(installations, func(a, b installation) int { return b.version - a.version })
	return installations
}

func listCandidateDirs() []string {
	if binDir := os.Getenv(binDirEnvVar); binDir != "" {
		binDir, _ = filepath.Abs(binDir)
		return []string{binDir}
	}
	binDirs := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(binDir string) bool { return !filepath.IsAbs(binDir) })
	for _, pattern := range installationGlobs {
		matches, _ := filepath.Glob(pattern)
		binDirs = append(binDirs, matches...)
	}
	return binDirs
}
