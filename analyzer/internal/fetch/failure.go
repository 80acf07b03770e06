package fetch

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"slices"

	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/errdef"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/errcode"
)

// failure is a cause in waitlint's own words, which a report may show.
type failure string

func (f failure) Error() string { return string(f) }

// outOfReach is a failure that says nothing about the chart, as on a machine without a network or during an outage.
type outOfReach string

func (o outOfReach) Error() string { return string(o) }

// StaleError says that a server is out of reach, and that the cache has a version which once was the best fit.
type StaleError struct {
	error
	Archive string
}

const (
	errNotPublic          failure = "it leads to an address that is not public"
	errPlainThroughProxy  failure = "it leads to a server without TLS, whose address cannot be checked through a proxy"
	errUnknownBehindProxy failure = "it leads to a name that only the proxy can resolve"
	errRefused            failure = "the server refuses access"
	errCertificate        failure = "the server's certificate cannot be verified"
	errNotFound           failure = "the server has no such chart or version"
	errNoTLS              failure = "the server does not speak TLS"
	errWrongDigest        failure = "the archive does not match the digest that the repository gives for it"
	errRedirectLoop       failure = "the server redirects too often"
	errRedirectsLogin     failure = "the server redirects a login to another server"
	errInvalidURL         failure = "the address is not a valid URL"
)

// needsTrust reports whether a download might have worked with stored credentials, or with any address allowed.
func needsTrust(err error) bool {
	causes := []error{errNotPublic, errPlainThroughProxy, errUnknownBehindProxy, errRefused, errCertificate}
	return slices.ContainsFunc(causes, func(cause error) bool { return errors.Is(err, cause) })
}

// explain puts the error of a request into waitlint's own words. The libraries' messages quote addresses, which may
// hold a token, and a server's answer, which may hold anything.
func explain(err error) error {
	if own, ok := errors.AsType[failure](err); ok {
		return own
	}
	if own, ok := errors.AsType[outOfReach](err); ok {
		return own
	}
	if response, ok := errors.AsType[*errcode.ErrorResponse](err); ok {
		return statusFailure(response.StatusCode)
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return errCertificate
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return outOfReach("the server's name cannot be resolved")
	}
	if call, ok := errors.AsType[*os.SyscallError](err); ok {
		return outOfReach(call.Err.Error())
	}
	switch {
	case errors.Is(err, http.ErrSchemeMismatch):
		return errNoTLS
	case errors.Is(err, errdef.ErrNotFound):
		return errNotFound
	case errors.Is(err, errdef.ErrInvalidReference):
		return failure("that is not a valid name or tag in a registry")
	case errors.Is(err, auth.ErrBasicCredentialNotFound):
		return errRefused
	case errors.Is(err, content.ErrMismatchedDigest):
		return errWrongDigest
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return outOfReach("the server's response was cut off")
	}
	if _, ok := errors.AsType[*net.OpError](err); ok {
		return failure("the connection fails, or the server rejects the TLS handshake")
	}
	return failure("the server is not a chart repository or registry; `helm pull --debug` shows its response")
}

func statusFailure(status int) error {
	switch status {
	case http.StatusUnauthorized, http.StatusForbidden:
		return errRefused
	case http.StatusNotFound:
		return errNotFound
	}
	answer := fmt.Sprint("the server answers ", status, " ", http.StatusText(status))
	if status >= http.StatusInternalServerError || status == http.StatusTooManyRequests {
		return outOfReach(answer)
	}
	return failure(answer)
}

// advise adds to a failure how to give a trusted repository what it lacks. The command is Helm's for storing a login.
func (r repository) advise(err error, command string) error {
	switch {
	case r.untrusted:
		return err
	case errors.Is(err, errRefused):
		return fmt.Errorf("%w; check the name, and log in with `%s` or with --username and --password", err, command)
	case errors.Is(err, errCertificate):
		return fmt.Errorf("%w; pass its CA certificate with --ca-file", err)
	}
	return err
}
