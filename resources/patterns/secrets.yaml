# Credential formats, as their issuers describe them. docs/secrets.md explains the fields.
#
# A token's expression gives its prefix and the least that follows; the scanner takes in the rest.
# It has no \b, because the same patterns search text whose separators were taken out.
version: 1
define:
  A: '[A-Za-z0-9]'
  W: '[A-Za-z0-9_-]'
  B: '[A-Za-z0-9+/]'
  H: '[0-9a-f]'
  is: '["'']?[ \t]{0,8}(?:[:=]|=>|:=)[ \t]{0,8}["'']?'
  value: '[A-Za-z0-9+/_.~!@#%^*-]'
patterns:
  # Clouds and infrastructure
  - {id: aws-access-key, kind: secret, severity: critical, check: aws-key, description: an AWS access key,
     regex: '(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}'}
  - {id: aws-bedrock-key, kind: secret, description: an Amazon Bedrock key,
     regex: 'ABSKQmVkcm9ja0FQSUtleS{{B}}{20,}|bedrock-api-key-{{B}}{32,}'}
  - {id: amazon-mws-token, kind: secret, description: an Amazon MWS token,
     regex: 'amzn\.mws\.{{H}}{8}-[0-9a-f-]{27}'}
  - {id: google-api-key, kind: secret, description: a Google API key,
     regex: 'AIza{{W}}{30}'}
  - {id: google-oauth-token, kind: secret, description: a Google access token,
     regex: 'ya29\.[A-Za-z0-9_.-]{20,}'}
  - {id: google-refresh-token, kind: secret, check: weak, description: a Google refresh token,
     regex: '1//0{{W}}{40}'}
  - {id: google-client-secret, kind: secret, description: a Google client secret,
     regex: 'GOCSPX-{{W}}{24}'}
  - {id: firebase-server-key, kind: secret, description: a Firebase messaging key,
     regex: 'APA91b{{W}}{100}'}
  - {id: azure-storage-key, kind: secret, severity: critical, description: an Azure storage or bus key,
     regex: '(?:AccountKey|SharedAccessKey)=({{B}}{40,}=*)'}
  - {id: azure-client-secret, kind: secret, check: weak, description: a Microsoft Entra client secret,
     regex: '[A-Za-z0-9_~.]{3}[78]Q~[A-Za-z0-9_~.-]{31,34}'}
  - {id: azure-service-key, kind: secret, description: an Azure service key or DevOps token,
     regex: '{{A}}{52}JQQJ99{{A}}{26}'}
  - {id: alibaba-access-key, kind: secret, check: weak, description: an Alibaba Cloud access key,
     regex: 'LTAI{{A}}{16}'}
  - {id: tencent-secret-id, kind: secret, check: weak, description: a Tencent Cloud key,
     regex: 'AKID{{A}}{32}'}
  - {id: digitalocean-token, kind: secret, description: a DigitalOcean token,
     regex: 'do[opr]_v1_{{A}}{40}'}
  - {id: cloudflare-origin-key, kind: secret, description: a Cloudflare origin key,
     regex: 'v1\.0-{{H}}{24}-{{H}}{64}'}
  - {id: heroku-key, kind: secret, description: a Heroku key,
     regex: 'HRKU-{{W}}{32}'}
  - {id: fly-token, kind: secret, description: a Fly.io token,
     regex: 'fo1_{{W}}{40}|fm[12][ar]?_{{B}}{60,}'}
  - {id: netlify-token, kind: secret, description: a Netlify token,
     regex: 'nf[pcoub]_{{A}}{32}'}
  - {id: vercel-token, kind: secret, check: weak, description: a Vercel token,
     regex: 'vc[pkiar]_{{A}}{24}|vercel_blob_rw_{{W}}{30}'}
  - {id: render-key, kind: secret, check: weak, description: a Render key,
     regex: 'rnd_{{A}}{24}'}
  - {id: vault-token, kind: secret, severity: critical, description: a Vault token,
     regex: 'hv[sbr]\.{{W}}{24}'}
  - {id: terraform-token, kind: secret, description: a Terraform token,
     regex: '{{A}}{14}\.atlasv1\.{{W}}{40}'}
  - {id: pulumi-token, kind: secret, description: a Pulumi token,
     regex: 'pul-{{H}}{40}'}
  - {id: doppler-token, kind: secret, description: a Doppler token,
     regex: 'dp\.(?:pt|ct|sa|scim|audit|st(?:\.[a-z0-9_-]{2,35})?)\.{{A}}{40}'}
  - {id: onepassword-token, kind: secret, severity: critical, description: a 1Password key,
     regex: 'ops_eyJ{{B}}{40,}|A3-[A-Z0-9]{6}-[A-Z0-9-]{11,12}(?:-[A-Z0-9]{5}){3}'}
  - {id: tailscale-key, kind: secret, description: a Tailscale key,
     regex: 'tskey-[a-z]{3,8}-{{W}}{24}'}
  - {id: openshift-token, kind: secret, description: an OpenShift token,
     regex: 'sha256~{{W}}{43}'}
  - {id: databricks-token, kind: secret, description: a Databricks token,
     regex: 'dapi{{H}}{32}'}
  - {id: supabase-key, kind: secret, description: a Supabase key,
     regex: 'sbp_{{A}}{36}|sb_secret_{{W}}{24}'}
  - {id: planetscale-token, kind: secret, description: a PlanetScale token,
     regex: 'pscale_(?:tkn|pw|oauth)_{{W}}{30}'}
  - {id: neon-key, kind: secret, check: weak, description: a Neon key,
     regex: 'napi_[a-z0-9]{48}'}

  # Source, builds and packages
  - {id: github-token, kind: secret, severity: critical, description: a GitHub token,
     regex: 'gh[pousr]_{{A}}{30}'}
  - {id: github-fine-grained-token, kind: secret, severity: critical, description: a fine-grained GitHub token,
     regex: 'github_pat_[A-Za-z0-9_]{30}'}
  - {id: gitlab-token, kind: secret, severity: critical, description: a GitLab token,
     regex: 'gl(?:pat|dt|rt|ptt|cbt|ft|ffct|imt|oas|soat|agent)-{{W}}{20}|GR1348941{{W}}{20}'}
  - {id: bitbucket-password, kind: secret, check: weak, description: a Bitbucket app password,
     regex: 'ATBB{{A}}{28}'}
  - {id: atlassian-token, kind: secret, description: an Atlassian token,
     regex: 'AT[AC]TT3{{W}}{40}'}
  - {id: npm-token, kind: secret, severity: critical, description: an npm token,
     regex: 'npm_{{A}}{32}'}
  - {id: pypi-token, kind: secret, severity: critical, description: a PyPI token,
     regex: 'pypi-Ag{{W}}{30}'}
  - {id: rubygems-key, kind: secret, description: a RubyGems key,
     regex: 'rubygems_{{A}}{40}'}
  - {id: crates-token, kind: secret, check: weak, description: a crates.io token,
     regex: 'cio{{A}}{32}'}
  - {id: nuget-key, kind: secret, check: weak, description: a NuGet key,
     regex: 'oy2[a-z0-9]{43}'}
  - {id: clojars-token, kind: secret, description: a Clojars token,
     regex: 'CLOJARS_{{A}}{56}'}
  - {id: docker-token, kind: secret, description: a Docker Hub token,
     regex: 'dckr_[po]at_{{W}}{24}'}
  - {id: artifactory-key, kind: secret, description: an Artifactory key,
     regex: 'AKCp{{A}}{60}|cmVmdGtuOjAx{{A}}{40}'}
  - {id: circleci-token, kind: secret, description: a CircleCI token,
     regex: 'CCIP(?:AT|RJ)_{{W}}{40}'}
  - {id: buildkite-token, kind: secret, description: a Buildkite token,
     regex: 'bk(?:ua|ct)_{{A}}{40}'}
  - {id: sonar-token, kind: secret, description: a SonarQube token,
     regex: 'sq[uap]_{{H}}{40}'}
  - {id: sourcegraph-token, kind: secret, description: a Sourcegraph token,
     regex: 'sgp_{{W}}{40}'}
  - {id: postman-key, kind: secret, description: a Postman key,
     regex: 'PMAK-{{A}}{24}-{{A}}{30}'}

  # Models
  - {id: anthropic-key, kind: secret, severity: critical, description: an Anthropic key,
     regex: 'sk-ant-{{W}}{20}'}
  - {id: openai-key, kind: secret, severity: critical, description: an OpenAI key,
     regex: 'sk-(?:proj|svcacct|admin|None)-{{W}}{20}'}
  - {id: openrouter-key, kind: secret, description: an OpenRouter key,
     regex: 'sk-or-v1-{{A}}{32}'}
  - {id: sk-key, kind: secret, check: weak, description: a key of OpenAI or a like service,
     regex: 'sk-{{A}}{20}'}
  - {id: huggingface-token, kind: secret, check: weak, description: a Hugging Face token,
     regex: '(?:hf|api_org)_{{A}}{30}'}
  - {id: groq-key, kind: secret, description: a Groq key,
     regex: 'gsk_{{A}}{40}'}
  - {id: xai-key, kind: secret, description: an xAI key,
     regex: 'xai-{{A}}{40}'}
  - {id: perplexity-key, kind: secret, description: a Perplexity key,
     regex: 'pplx-{{A}}{40}'}
  - {id: replicate-token, kind: secret, check: weak, description: a Replicate token,
     regex: 'r8_{{A}}{34}'}
  - {id: fireworks-key, kind: secret, check: weak, description: a Fireworks key,
     regex: 'fw_{{A}}{22}'}
  - {id: nvidia-key, kind: secret, description: an NVIDIA key,
     regex: 'nvapi-{{W}}{40}'}
  - {id: pinecone-key, kind: secret, description: a Pinecone key,
     regex: 'pcsk_{{W}}{36}'}
  - {id: langsmith-key, kind: secret, description: a LangSmith key,
     regex: 'lsv2_(?:pt|sk)_{{W}}{32}'}
  - {id: tavily-key, kind: secret, description: a Tavily key,
     regex: 'tvly-(?:dev-|prod-)?{{A}}{28}'}

  # Payments and shops
  - {id: stripe-key, kind: secret, severity: critical, description: a Stripe key,
     regex: '[sr]k_(?:live|test|prod)_{{A}}{16}'}
  - {id: stripe-webhook-secret, kind: secret, description: a webhook signing secret,
     regex: 'whsec_{{B}}{24}'}
  - {id: square-token, kind: secret, description: a Square token,
     regex: 'sq0(?:atp|csp)-{{W}}{22}'}
  - {id: braintree-token, kind: secret, description: a Braintree token,
     regex: 'access_token\$production\$[a-z0-9]{16}\${{H}}{32}'}
  - {id: razorpay-key, kind: secret, description: a Razorpay key,
     regex: 'rzp_live_{{A}}{14}'}
  - {id: flutterwave-key, kind: secret, description: a Flutterwave key,
     regex: 'FLWSECK(?:_TEST)?-{{H}}{32}'}
  - {id: plaid-token, kind: secret, description: a Plaid token,
     regex: 'access-(?:production|development)-{{H}}{8}-[0-9a-f-]{27}'}
  - {id: shopify-token, kind: secret, description: a Shopify token,
     regex: 'shp(?:at|ca|pa|ss)_{{A}}{32}'}
  - {id: shippo-token, kind: secret, description: a Shippo token,
     regex: 'shippo_live_{{H}}{40}'}
  - {id: easypost-key, kind: secret, check: weak, description: an EasyPost key,
     regex: 'EZAK{{A}}{54}'}

  # Messages
  - {id: slack-token, kind: secret, description: a Slack token,
     regex: 'xox[abeoprs]-{{W}}{16}'}
  - {id: slack-app-token, kind: secret, description: a Slack app token,
     regex: 'xapp-[0-9]-{{W}}{24}'}
  - {id: slack-webhook, kind: secret, description: a Slack webhook,
     regex: 'hooks\.slack\.com/(?:services|workflows|triggers)/(T[A-Za-z0-9/]{36,})'}
  - {id: discord-token, kind: secret, check: weak, slow: true, description: a Discord bot token,
     regex: '[MNO]{{A}}{23,27}\.{{W}}{6}\.{{W}}{27}'}
  - {id: discord-webhook, kind: secret, description: a Discord webhook,
     regex: 'discord(?:app)?\.com/api/webhooks/[0-9]{16,20}/({{W}}{60})'}
  - {id: telegram-token, kind: secret, description: a Telegram bot token,
     regex: '[0-9]{8,10}:AA{{W}}{32}'}
  - {id: twilio-key, kind: secret, check: weak, description: a Twilio key,
     regex: 'SK{{H}}{32}'}
  - {id: sendgrid-key, kind: secret, description: a SendGrid key,
     regex: 'SG\.{{W}}{20,24}\.{{W}}{36}'}
  - {id: mailgun-key, kind: secret, check: weak, description: a Mailgun key,
     regex: 'key-{{H}}{32}'}
  - {id: mailchimp-key, kind: secret, check: weak, description: a Mailchimp key,
     regex: '{{H}}{32}-us[0-9]{1,2}'}
  - {id: brevo-key, kind: secret, description: a Brevo key,
     regex: 'x(?:key|smtp)sib-{{H}}{64}'}
  - {id: resend-key, kind: secret, check: weak, description: a Resend key,
     regex: 're_{{A}}{8}_{{A}}{24}'}
  - {id: facebook-token, kind: secret, check: weak, description: a Facebook token,
     regex: 'EAA[CMG]{{A}}{90}'}

  # Monitoring and work tools
  - {id: grafana-token, kind: secret, description: a Grafana token,
     regex: 'glsa_{{A}}{32}|glc_{{B}}{32,}|eyJrIjoi{{B}}{60,}'}
  - {id: sentry-token, kind: secret, description: a Sentry token,
     regex: 'sntry[su]_{{B}}{40,}'}
  - {id: newrelic-key, kind: secret, description: a New Relic key,
     regex: 'NR(?:AK|AA|II|IQ)-{{W}}{27}'}
  - {id: dynatrace-token, kind: secret, description: a Dynatrace token,
     regex: 'dt0[cs][0-9]{2}\.[A-Z0-9]{24}\.{{A}}{60}'}
  - {id: posthog-key, kind: secret, description: a PostHog key,
     regex: 'phx_{{A}}{40}'}
  - {id: linear-key, kind: secret, description: a Linear key,
     regex: 'lin_(?:api|oauth)_{{A}}{36}'}
  - {id: notion-token, kind: secret, check: weak, description: a Notion token,
     regex: 'ntn_{{A}}{40}|secret_{{A}}{43}'}
  - {id: airtable-token, kind: secret, description: an Airtable token,
     regex: 'pat{{A}}{14}\.{{H}}{64}'}
  - {id: figma-token, kind: secret, description: a Figma token,
     regex: 'figd_{{W}}{36}'}
  - {id: hubspot-token, kind: secret, description: a HubSpot token,
     regex: 'pat-(?:na|eu)[0-9]-{{H}}{8}-[0-9a-f-]{27}'}
  - {id: dropbox-token, kind: secret, check: weak, description: a Dropbox token,
     regex: 'sl\.(?:u\.)?{{W}}{100}'}
  - {id: mapbox-token, kind: secret, description: a Mapbox token,
     regex: 'sk\.eyJ{{W}}{30,}\.{{W}}{20}'}
  - {id: contentful-token, kind: secret, description: a Contentful token,
     regex: 'CFPAT-{{W}}{40}'}

  # Keys and signed tokens
  - {id: jwt, kind: secret, description: a JSON Web Token,
     regex: 'eyJ{{W}}{8,}\.eyJ{{W}}{8,}\.{{W}}{10}'}
  - {id: private-key, kind: secret, severity: critical, check: key-block, description: a private key,
     regex: '-{3,5} ?BEGIN[ +][A-Z0-9 +]{0,24}PRIVATE[ +]KEY|PuTTY-User-Key-File-[0-9]'}
  - {id: private-key-body, kind: secret, severity: critical, check: key-body, description: a private key,
     regex: 'b3BlbnNzaC1rZXktdjE|MII{{B}}{2}[AQgw]IBAAKC|IBADANBgkqhkiG9w0BAQEFAASC|MC4CAQAwBQYDK2V[uw]BCIE|MHcCAQEEI|MIGHAgEAMBMGByqGSM49'}
  - {id: age-key, kind: secret, severity: critical, description: an age key,
     regex: 'AGE-SECRET-KEY-1[A-Z0-9]{50}'}
  - {id: wallet-extended-key, kind: secret, severity: critical, description: a wallet's extended private key,
     regex: '[xyz]prv{{A}}{100}'}

  # Values that only their surroundings give away; the group is the value
  - {id: url-password, kind: secret, check: password, description: a password in a URL,
     regex: '://[^\x00-\x20\x7f-\xff/:@"<>\\]{0,64}:([^\x00-\x20\x7f-\xff/@"<>\\]{3,128})@[A-Za-z0-9\[]'}
  - {id: connection-password, kind: secret, check: password, description: a password in a connection string,
     regex: ';[ ]?(?:Password|Pwd)=({{value}}{6,})'}
  - {id: netrc-password, kind: secret, check: password, description: a password in a netrc file,
     regex: '\slogin[ \t]+\S{1,64}\s{1,9}password[ \t]+({{value}}{8,})'}
  - {id: environment-secret, kind: secret, severity: medium, check: password, description: a secret in an environment variable,
     regex: '(?:PASSWORD|PASSWD|SECRET|_PASS|SECRET_KEY)=["]?({{value}}{8,})'}
  - {id: aws-secret-key, kind: secret, severity: critical, check: assigned, caseless: true, description: an AWS secret key,
     regex: '(?:secret_?access_?key|aws_?secret(?:_?key)?)(?:{{is}}|[ \t])({{B}}{40,})'}
  - {id: aws-session-token, kind: secret, check: assigned, caseless: true, description: an AWS session token,
     regex: 'session_?token{{is}}({{B}}{100,}=*)'}
  - {id: registry-login, kind: secret, check: assigned, description: a registry's or cluster's login,
     regex: '(?:_authToken|_auth|_password|"auth"|client-key-data){{is}}([A-Za-z0-9+/_-]{20,}=*)'}
  - {id: assigned-secret, kind: secret, severity: medium, check: assigned, caseless: true, description: a value that is named as a secret,
     regex: '(?:api[_-]?key|secret(?:[_-]?key)?|(?:access|auth|api|refresh|bot)[_-]?token|private[_-]?key|passw(?:or)?d){{is}}({{value}}{20,}=*)'}
  - {id: environment-token, kind: secret, severity: medium, check: assigned, description: a token in an environment variable,
     regex: '_(?:TOKEN|KEY)=["]?({{value}}{24,}=*)'}
  - {id: password-hash, kind: secret, check: assigned, description: a line of the system's password file,
     regex: ':(\$(?:[156y]|2[aby])\$[A-Za-z0-9./$=]{30,}):'}

  # Personal data
  - {id: us-ssn, kind: sensitive, severity: medium, check: ssn, caseless: true, description: a social security number,
     regex: '(?:ssn|social[ _+-]?security)[^0-9\n]{0,24}([0-9]{3}-[0-9]{2}-[0-9]{4})\b'}
