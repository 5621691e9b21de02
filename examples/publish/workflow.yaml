# Four sandboxed agents, each with an identity and a policy of its own, take an article from sources to a
# page. The last starts only with the reviewer's and your signed approval of the very bytes that it gets.
#
# The agents are shell scripts, so this runs with no key and no network. For a real one, replace a
# node's `command` with `agent: claude`, and take its script out of `inputs`.
version: 1
name: publish
identities: [researcher, writer, reviewer, publisher]

defaults:
  runtime: sandbox
  repo: none
  timeout: 10m

nodes:
  research:
    task: Collect the facts in sources.txt as notes, each with its source.
    command: sh "$NODGATE_INPUTS/research.sh"
    identity: researcher
    policy: policies/researcher.yaml
    retries: 1
    inputs: [./agents/research.sh, ./sources.txt]
    outputs: [notes.md]

  write:
    task: Write a short article from the notes. Use every fact, and add none.
    command: sh "$NODGATE_INPUTS/write.sh"
    identity: writer
    policy: policies/writer.yaml
    retries: 1
    inputs: [./agents/write.sh, research/notes.md]
    outputs: [draft.md]

  review:
    task: Approve the draft only if each of its claims is in the notes.
    command: sh "$NODGATE_INPUTS/review.sh"
    identity: reviewer
    policy: policies/reviewer.yaml
    retries: 1
    inputs: [./agents/review.sh, research/notes.md, write/draft.md]
    approves: [draft.md]

  signoff:
    gate: Publish this draft?
    needs: [review]
    inputs: [write/draft.md]

  # No retries: an upload that was cut off may have happened all the same.
  publish:
    task: Turn the approved draft into a page, and publish it.
    command: sh "$NODGATE_INPUTS/publish.sh"
    identity: publisher
    policy: policies/publisher.yaml
    inputs:
      - ./agents/publish.sh
      - {from: write/draft.md, approved_by: [review, signoff]}
    outputs: [index.html]
