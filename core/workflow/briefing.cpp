#include "core/workflow/briefing.h"

#include "core/base/text.h"

namespace nodgate::workflow {

std::string briefing(const Node& node, const fs::path& inputs, const fs::path& outputs) {
    std::string text(trimmed(node.settings["task"].str()));
    if (!node.inputs.empty()) {
        text += "\n\nYour inputs are these read-only files:";
    }
    for (const Input& input : node.inputs) {
        text += "\n- " + (inputs / input.name).string();
        text += input.from.empty() ? "" : " (from the step " + input.from + ")";
    }
    if (!node.outputs.empty()) {
        text += "\n\nBefore you finish, write each of these files. Later steps get nothing else from you:";
    }
    for (const std::string& output : node.outputs) {
        text += "\n- " + (outputs / output).string();
    }
    if (!node.approves.empty()) {
        text += "\n\nYou decide whether to approve " + join(node.approves, " and ") + ". The first line of " +
                (outputs / verdictName).string() +
                " must be the single word approve or reject. Give your reasons on the lines after it.";
    }
    return std::string(trimmed(text));
}

Review Review::read(std::string_view bytes) {
    constexpr std::size_t mostRead = 4096;
    const std::string clean = cleanText(bytes.substr(0, mostRead));
    const std::string_view text = trimmed(clean);
    const std::string_view first = text.substr(0, text.find('\n'));
    std::string word = toLower(trimmed(first));
    if (word.ends_with('.')) {
        word.pop_back();
    }
    const bool bare = word == "approve" || word == "approved" || word == "reject" || word == "rejected";
    Review review{
        .reason = revealed(elided(replaced(trimmed(text.substr(bare ? first.size() : 0)), "\n", " "), 300))};
    if (word.starts_with("reject")) {
        review.verdict = Verdict::Reject;
    } else if (bare) {
        review.verdict = Verdict::Approve;
    }
    return review;
}

} // namespace nodgate::workflow
