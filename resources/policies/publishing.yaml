# Asks before a push, and before publishing a package, an image or a release.
version: 1
network:
  rules:
    # What prepares a push changes no ref and is allowed, so that one push asks once.
    - {host: github.com, ports: [443], git: [push], verdict: allow}
    - {host: github.com, git: [push], refs: ["*"], verdict: ask}
    - {host: gitlab.com, ports: [443], git: [push], verdict: allow}
    - {host: gitlab.com, git: [push], refs: ["*"], verdict: ask}
    - {host: bitbucket.org, ports: [443], git: [push], verdict: allow}
    - {host: bitbucket.org, git: [push], refs: ["*"], verdict: ask}
    - {host: codeberg.org, ports: [443], git: [push], verdict: allow}
    - {host: codeberg.org, git: [push], refs: ["*"], verdict: ask}
commands:
  rules:
    - {match: git push, verdict: ask}
    - {match: git send-pack, verdict: ask}
    - {match: git subtree push, verdict: ask}
    - {match: git lfs push, verdict: ask}
    - {match: npm publish, verdict: ask}
    - {match: npm unpublish, verdict: ask}
    - {match: pnpm publish, verdict: ask}
    - {match: yarn publish, verdict: ask}
    - {match: yarn npm publish, verdict: ask}
    - {match: bun publish, verdict: ask}
    - {match: cargo publish, verdict: ask}
    - {match: cargo yank, verdict: ask}
    - {match: twine upload, verdict: ask}
    - {match: uv publish, verdict: ask}
    - {match: poetry publish, verdict: ask}
    - {match: pdm publish, verdict: ask}
    - {match: hatch publish, verdict: ask}
    - {match: flit publish, verdict: ask}
    - {match: gem push, verdict: ask}
    - {match: gem yank, verdict: ask}
    - {match: dotnet nuget push, verdict: ask}
    - {match: docker push, verdict: ask}
    - {match: docker compose push, verdict: ask}
    - {match: podman push, verdict: ask}
    - {match: helm push, verdict: ask}
    - {match: gh release create, verdict: ask}
    - {match: gh release upload, verdict: ask}
    - {match: gh release delete, verdict: ask}
    - {match: gh pr merge, verdict: ask}
    - {match: glab mr merge, verdict: ask}
