package web

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"mime"
	"net/http"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"
)

//go:embed assets templates
var embeddedFiles embed.FS

// An asset is a static file. Its URL includes a digest of its content, so browsers can cache it indefinitely.
type asset struct {
	contentType, version string
	content              []byte
}

func newAsset(name string, content []byte) asset {
	sum := sha256.Sum256(content)
	return asset{contentType: mime.TypeByExtension(path.Ext(name)), version: hex.EncodeToString(sum[:6]), content: content}
}

// A Logo is the operator's logo, which the portal shows.
type Logo struct{ asset }

const maxLogoBytes = 1 << 20

// ReadLogo reads the image file at filePath, which must be an SVG, PNG, JPEG or WebP of at most 1 MiB.
func ReadLogo(filePath string) (*Logo, error) {
	if !slices.Contains([]string{".svg", ".png", ".jpg", ".jpeg", ".webp"}, strings.ToLower(path.Ext(filePath))) {
		return nil, errors.New("must be the path of an .svg, .png, .jpg, .jpeg or .webp file")
	}
	content, err := os.ReadFile(filePath)
	if err != nil {
		return nil, err
	}
	if len(content) == 0 || len(content) > maxLogoBytes {
		return nil, fmt.Errorf("is %s; must be a non-empty image of at most 1 MiB", formatSize(len(content)))
	}
	return &Logo{asset: newAsset(filePath, content)}, nil
}

// loadAssets returns the assets by name. The logo may be nil.
func loadAssets(logo *Logo) map[string]asset {
	assets := map[string]asset{}
	names, _ := fs.Glob(embeddedFiles, "assets/*") // reading embedded files cannot fail
	for _, name := range names {
		content, _ := embeddedFiles.ReadFile(name)
		assets[path.Base(name)] = newAsset(name, content)
	}
	assets["logo"] = assets["logo.svg"]
	if logo != nil {
		assets["logo"] = logo.asset
	}
	return assets
}

func (s *site) getAssetURL(name string) string {
	return s.basePath + "/assets/" + name + "?v=" + s.assets[name].version
}

func (s *site) serveAsset(c echo.Context) error {
	file, ok := s.assets[c.Param("name")]
	if !ok {
		return echo.ErrNotFound
	}
	// During a rolling upgrade, a page from one node may request a version that this node lacks. That response must not be
	// cached.
	if c.QueryParam("v") == file.version {
		c.Response().Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	return c.Blob(http.StatusOK, file.contentType, file.content)
}
