# Settings for "driftgate serve --config FILE". docs/settings.md describes every key.
listen: 127.0.0.1:8080
data_dir: /var/lib/driftgate
workers: 4
# public_url: https://driftgate.example.com
# database_file: /etc/driftgate/database-url

# observe records, advise comments, and enforce blocks. The first match wins.
mode: enforce
modes:
  - repositories: ["acme/legacy-*"]
    mode: advise

# Defaults for repositories; a repository's .driftgate.yml is laid over them.
policy:
  fail_on: breaking
  locked: [fail_on]

forges:
  # Its webhooks go to /webhook/github.
  - kind: github
    url: https://github.com
    webhook_secret: ${WEBHOOK_SECRET}
    token: ${FORGE_TOKEN}
    # As a GitHub App, in place of the token:
    # app_id: 123456
    # private_key_file: /etc/driftgate/app.pem
    repositories: ["acme/*"]

  # - kind: gitlab
  #   url: https://gitlab.example.com
  #   signing_token_file: /etc/driftgate/gitlab-signing-token
  #   token_file: /etc/driftgate/gitlab-token
  #   ca_file: /etc/driftgate/company-ca.pem

  # - kind: gitea
  #   url: https://gitea.example.com
  #   webhook_secret_file: /etc/driftgate/gitea-secret
  #   token_file: /etc/driftgate/gitea-token
