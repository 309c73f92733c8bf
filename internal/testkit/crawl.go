package testkit

import (
	"html"
	"net/http"
	"regexp"

	"github.com/stretchr/testify/require"
)

var (
	pageLink       = regexp.MustCompile(`href="(/(?:console|portal)[^"#]*)`)
	parameterValue = regexp.MustCompile(`=[^&]*`)
)

// CrawlPages returns the pages that links lead to from startPath, by path and query. The client needs
// a session cookie. It visits each path once for each set of parameter names, as the combinations of
// values are too many.
func (c *Client) CrawlPages(startPath string) map[string]string {
	c.t.Helper()
	pages, visited := map[string]string{}, map[string]bool{}
	for queue := []string{startPath}; len(queue) > 0; queue = queue[1:] {
		path := queue[0]
		if key := parameterValue.ReplaceAllString(path, ""); !visited[key] {
			visited[key] = true
			response := c.Do("GET", path, nil)
			require.Contains(c.t, []int{http.StatusOK, http.StatusForbidden}, response.Status, path)
			pages[path] = string(response.Body)
			for _, link := range pageLink.FindAllStringSubmatch(pages[path], -1) {
				queue = append(queue, html.UnescapeString(link[1]))
			}
		}
	}
	return pages
}
