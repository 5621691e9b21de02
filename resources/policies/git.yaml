# Allows git fetch, LFS downloads, releases and raw files from GitHub, GitLab, Bitbucket and Codeberg.
version: 1
network:
  rules:
    - {host: github.com, ports: [443], methods: [GET], paths: ["/*/*/info/refs"], verdict: allow}
    - {host: github.com, ports: [443], methods: [POST], paths: ["/*/*/git-upload-pack", "/*/*/info/lfs/objects/batch"], verdict: allow}
    # What prepares a push changes no ref and is allowed, so that one push asks once.
    # The paths keep out a forge's API, where a file can be written under any name.
    - {host: github.com, ports: [443], paths: ["/*/*/info/refs", "/*/*/git-receive-pack"], git: [prepare], verdict: allow}
    - {host: gitlab.com, ports: [443], paths: ["/**/info/refs", "/**/*.git/git-*-pack"], git: [fetch, prepare], verdict: allow}
    - {host: bitbucket.org, ports: [443], paths: ["/*/*/info/refs", "/*/*/git-*-pack"], git: [fetch, prepare], verdict: allow}
    - {host: codeberg.org, ports: [443], paths: ["/*/*/info/refs", "/*/*/git-*-pack"], git: [fetch, prepare], verdict: allow}
    # An LFS batch only asks where objects are. An upload is a PUT, which no rule here allows.
    - {host: gitlab.com, ports: [443], methods: [POST], paths: ["/**/*.git/info/lfs/objects/batch"], verdict: allow}
    - {host: bitbucket.org, ports: [443], methods: [POST], paths: ["/*/*/info/lfs/objects/batch"], verdict: allow}
    - {host: codeberg.org, ports: [443], methods: [POST], paths: ["/*/*/info/lfs/objects/batch"], verdict: allow}
    - {host: github.com, methods: [GET, HEAD], paths: ["/*/*/releases/**", "/*/*/archive/**", "/*/*/raw/**"], verdict: allow}
    - {host: gitlab.com, methods: [GET, HEAD], paths: ["/**/-/raw/**", "/**/-/archive/**", "/**/-/releases/**", "/**/gitlab-lfs/objects/*"], verdict: allow}
    - {host: bitbucket.org, methods: [GET, HEAD], paths: ["/*/*/raw/**", "/*/*/get/**", "/*/*/downloads/**"], verdict: allow}
    - {host: codeberg.org, methods: [GET, HEAD], paths: ["/*/*/releases/**", "/*/*/archive/**", "/*/*/raw/**", "/*/*/info/lfs/objects/**"], verdict: allow}
    - {host: codeload.github.com, methods: [GET, HEAD], verdict: allow}
    - {host: raw.githubusercontent.com, methods: [GET, HEAD], verdict: allow}
    - {host: objects.githubusercontent.com, methods: [GET, HEAD], verdict: allow}
    - {host: release-assets.githubusercontent.com, methods: [GET, HEAD], verdict: allow}
    - {host: github-cloud.githubusercontent.com, methods: [GET, HEAD], verdict: allow}
    - {host: media.githubusercontent.com, methods: [GET, HEAD], verdict: allow}
