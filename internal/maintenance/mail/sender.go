// Package mail composes the emails that notify customers of failing subscriptions, and sends them by SMTP.
package mail

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	netmail "net/mail"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	gomail "github.com/wneessen/go-mail"
	"golang.org/x/net/idna"
)

// Config contains the SMTP settings. An empty URL disables mail.
type Config struct {
	URL     string
	From    string
	RootCAs *x509.CertPool // nil selects the system's root certificates
}

// A Sender submits mail to one SMTP server.
type Sender struct {
	host    string
	options []gomail.Option
	from    *netmail.Address
}

var errInvalidURL = errors.New("HOOKLINE_SMTP_URL: must be a URL such as smtp://user:password@host:587 or smtps://host, " +
	"with any @ : / ? # or % in the user and password percent-encoded, and no query but tls=off")

// New validates config without connecting. It returns a nil Sender if mail is disabled.
func New(config Config) (*Sender, error) {
	if config.URL == "" {
		return nil, nil
	}
	server, err := url.Parse(strings.TrimSpace(config.URL))
	if err != nil || server.Hostname() == "" || strings.Trim(server.Path, "/") != "" || server.Fragment != "" {
		return nil, errInvalidURL // the parser's own message could show the password
	}
	from, err := netmail.ParseAddress(config.From)
	if err != nil {
		return nil, errors.New("HOOKLINE_MAIL_FROM: must be an address such as Pet Store <webhooks@example.com>")
	}
	host := server.Hostname()
	options := []gomail.Option{
		gomail.WithTimeout(30 * time.Second),
		gomail.WithHELO(chooseHelloName(from)),
		gomail.WithTLSConfig(&tls.Config{ServerName: host, RootCAs: config.RootCAs, MinVersion: tls.VersionTLS12}),
	}
	port := 587
	authTypes := []gomail.SMTPAuthType{gomail.SMTPAuthPlain, gomail.SMTPAuthLogin}
	unencryptedAuthTypes := []gomail.SMTPAuthType{gomail.SMTPAuthPlainNoEnc, gomail.SMTPAuthLoginNoEnc}
	address, _ := netip.ParseAddr(host) // the zero Addr if host is a name
	switch {
	case server.Scheme == "smtps" && server.RawQuery == "":
		port = 465
		options = append(options, gomail.WithSSL())
	case server.Scheme == "smtp" && server.RawQuery == "tls=off":
		options = append(options, gomail.WithTLSPolicy(gomail.NoTLS))
		authTypes = unencryptedAuthTypes
	case server.Scheme != "smtp" || server.RawQuery != "":
		return nil, errInvalidURL
	case host == "localhost" || address.IsLoopback(): // no man-in-the-middle can strip STARTTLS
		options = append(options, gomail.WithTLSPolicy(gomail.TLSOpportunistic))
		authTypes = unencryptedAuthTypes
	default:
		options = append(options, gomail.WithTLSPolicy(gomail.TLSMandatory))
	}
	if server.Port() != "" {
		port, _ = strconv.Atoi(server.Port()) // WithPort checks the range
	}
	if server.User != nil {
		password, _ := server.User.Password()
		options = append(options, gomail.WithOpportunisticSMTPAuth(authTypes...),
			gomail.WithUsername(server.User.Username()), gomail.WithPassword(password))
	}
	if strings.Contains(host, ":") {
		host = "[" + host + "]"
	}
	options = append(options, gomail.WithPort(port))
	if _, err := gomail.NewClient(host, options...); err != nil {
		return nil, fmt.Errorf("HOOKLINE_SMTP_URL: %w", err)
	}
	return &Sender{host: host, options: options, from: from}, nil
}

// chooseHelloName returns a fully qualified name for EHLO. Servers reject a container's bare host name.
func chooseHelloName(from *netmail.Address) string {
	if name, _ := os.Hostname(); strings.Contains(name, ".") {
		return name
	}
	name, _ := idna.ToASCII(getDomain(from)) // on failure it is the domain as written
	return name
}

func getDomain(address *netmail.Address) string {
	return address.Address[strings.LastIndex(address.Address, "@")+1:]
}

// badRecipientCodes are the enhanced status codes (RFC 3463, RFC 7505) for an invalid recipient
// address. Servers also report a bad EHLO name, sender or relay permission at RCPT, with the same
// basic codes, so every other failure is retried.
var badRecipientCodes = []string{"5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10", "5.2.1"}

// ErrRecipientRejected means that the recipient's address is permanently invalid, so the mail must not be retried.
var ErrRecipientRejected = errors.New("the customer's address was rejected")

// Send sends a message as plain text, so that markup in user input is not interpreted.
func (s *Sender) Send(ctx context.Context, to string, m Message) error {
	message := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	if err := message.To(to); err != nil {
		return ErrRecipientRejected
	}
	message.FromMailAddress(s.from)
	message.Subject(m.Subject)
	message.SetDateWithValue(m.Date)
	message.SetMessageIDWithValue(m.ID + "@" + getDomain(s.from))
	message.SetGenHeader("Auto-Submitted", "auto-generated")
	message.SetBodyString(gomail.TypeTextPlain, m.Body)

	client, err := gomail.NewClient(s.host, s.options...) // authentication mutates the client, so it cannot be shared
	if err != nil {
		return err
	}
	err = client.DialAndSendWithContext(ctx, message)
	if message.IsDelivered() { // an error during QUIT must not cause a duplicate
		return nil
	}
	failure, ok := errors.AsType[*gomail.SendError](err)
	if !ok {
		return err
	}
	// The response text is omitted, because it contains the recipient's address.
	code, status := failure.ErrorCode(), failure.EnhancedStatusCode()
	responseErr := fmt.Errorf("%s: the mail server responded with %d %s", failure.Reason, code, status)
	if failure.Reason == gomail.ErrSMTPRcptTo && code >= 500 && slices.Contains(badRecipientCodes, status) {
		return errors.Join(ErrRecipientRejected, responseErr)
	}
	return responseErr
}
