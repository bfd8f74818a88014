package cluster

import (
	"context"
	"fmt"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

// Where the operator lives, and who it is.
const (
	OperatorNamespace      = "taintkeeper-system"
	WorkNamespace          = "taintkeeper-work"
	OperatorServiceAccount = "taintkeeper"
	OperatorUser           = "system:serviceaccount:" + OperatorNamespace + ":" + OperatorServiceAccount
)

// tokenLifetime outlasts a cluster that someone leaves up.
const tokenLifetime = 365 * 24 * time.Hour

// OperatorConfig returns a client configuration with the operator's identity and rights.
// The first call makes the operator's namespaces and applies config/rbac.
func (c *Cluster) OperatorConfig(ctx context.Context) (*rest.Config, error) {
	c.installOnce.Do(func() { c.installErr = c.install(ctx) })
	if c.installErr != nil {
		return nil, fmt.Errorf("installing the operator's roles: %w", c.installErr)
	}
	return c.AccountConfig(ctx, OperatorNamespace, OperatorServiceAccount)
}

// AccountConfig returns a client configuration with a service account's token.
func (c *Cluster) AccountConfig(ctx context.Context, namespace, name string) (*rest.Config, error) {
	request := &authenticationv1.TokenRequest{
		Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(tokenLifetime.Seconds()))},
	}
	token, err := c.Clientset.CoreV1().ServiceAccounts(namespace).CreateToken(ctx, name, request, metav1.CreateOptions{})
	if err != nil {
		return nil, fmt.Errorf("asking for a token of %s/%s: %w", namespace, name, err)
	}
	config := rest.AnonymousClientConfig(c.Config)
	config.BearerToken = token.Status.Token
	return config, nil
}

func (c *Cluster) install(ctx context.Context) error {
	for _, name := range []string{OperatorNamespace, WorkNamespace} {
		namespace := &corev1.Namespace{Name: name}
		if err := c.Client.Create(ctx, namespace); client.IgnoreAlreadyExists(err) != nil {
			return err
		}
	}
	// Client-side validation would download the whole OpenAPI document, and the server validates anyway.
	_, err := c.Kubectl(ctx, "apply", "--server-side", "--validate=false", "-k", "config/rbac")
	return err
}

// UserConfig returns a client configuration for a user with a certificate and no rights but those of its groups.
// A kubelet is UserConfig("system:node:worker-1", "system:nodes").
func (c *Cluster) UserConfig(name string, groups ...string) (*rest.Config, error) {
	user, err := c.env.AddUser(envtest.User{Name: name, Groups: groups}, &rest.Config{QPS: -1})
	if err != nil {
		return nil, err
	}
	return user.Config(), nil
}

// WriteKubeconfig saves a client configuration as a kubeconfig file.
func WriteKubeconfig(config *rest.Config, path string) error {
	const name = "local"
	file := clientcmdapi.NewConfig()
	file.Clusters[name] = &clientcmdapi.Cluster{Server: config.Host, CertificateAuthorityData: config.CAData}
	file.AuthInfos[name] = &clientcmdapi.AuthInfo{
		Token: config.BearerToken, ClientCertificateData: config.CertData, ClientKeyData: config.KeyData,
	}
	file.Contexts[name] = &clientcmdapi.Context{Cluster: name, AuthInfo: name}
	file.CurrentContext = name
	return clientcmd.WriteToFile(*file, path)
}
