# Asks before a push, and before publishing a package, an image or a release.
version: 1
commands:
  # In an isolated run the network asks instead. Its card has the true destination, a rule that allows
  # that destination holds, and a test suite's push to a local folder asks nothing.
  rules:
    - {match: git push, unless: isolated, verdict: ask}
    - {match: git send-pack, unless: isolated, verdict: ask}
    - {match: git subtree push, unless: isolated, verdict: ask}
    - {match: git lfs push, unless: isolated, verdict: ask}
    - {match: npm publish, unless: isolated, verdict: ask}
    - {match: npm unpublish, unless: isolated, verdict: ask}
    - {match: pnpm publish, unless: isolated, verdict: ask}
    - {match: yarn publish, unless: isolated, verdict: ask}
    - {match: yarn npm publish, unless: isolated, verdict: ask}
    - {match: bun publish, unless: isolated, verdict: ask}
    - {match: cargo publish, unless: isolated, verdict: ask}
    - {match: cargo yank, unless: isolated, verdict: ask}
    - {match: twine upload, unless: isolated, verdict: ask}
    - {match: uv publish, unless: isolated, verdict: ask}
    - {match: poetry publish, unless: isolated, verdict: ask}
    - {match: pdm publish, unless: isolated, verdict: ask}
    - {match: hatch publish, unless: isolated, verdict: ask}
    - {match: flit publish, unless: isolated, verdict: ask}
    - {match: gem push, unless: isolated, verdict: ask}
    - {match: gem yank, unless: isolated, verdict: ask}
    - {match: dotnet nuget push, unless: isolated, verdict: ask}
    - {match: docker push, unless: isolated, verdict: ask}
    - {match: docker compose push, unless: isolated, verdict: ask}
    - {match: podman push, unless: isolated, verdict: ask}
    - {match: helm push, unless: isolated, verdict: ask}
    - {match: gh release create, unless: isolated, verdict: ask}
    - {match: gh release upload, unless: isolated, verdict: ask}
    - {match: gh release delete, unless: isolated, verdict: ask}
    - {match: gh pr merge, unless: isolated, verdict: ask}
    - {match: glab mr merge, unless: isolated, verdict: ask}
    - {match: docker build --push, unless: isolated, verdict: ask}
    - {match: docker buildx --push, unless: isolated, verdict: ask}
    - {match: docker manifest push, unless: isolated, verdict: ask}
    - {match: podman manifest push, unless: isolated, verdict: ask}
    - {match: buildah push, unless: isolated, verdict: ask}
    - {match: nerdctl push, unless: isolated, verdict: ask}
