#include "app/gui/wording.h"

#include "app/gui/look.h"

#include <QRegularExpression>

namespace nodgate::gui {

QString inWindowWords(QString text) {
    // Only these words: a message may also begin with a file's name.
    static const QRegularExpression lowerStart("^(the|there|this|a|an|no|cannot|run|two|it|its) ");
    if (text.contains(lowerStart)) {
        text[0] = text[0].toUpper();
    }
    if (!text.contains("--") && !text.contains("`nodgate ")) {
        return text;
    }
    // The first that fits wins. An option counts only after words of nodgate's own, since a message
    // may also quote git or the user's command.
    static const std::vector<std::pair<QRegularExpression, QString>> phrases = [] {
        const std::initializer_list<std::pair<const char*, QString>> table{
            {"start with --hide-exposed", Tone::tr("choose “Hide them and start” in New run")},
            {"out of --write or", Tone::tr("out of “Writable paths” or")},
            {"with --copy", Tone::tr("under “Files to copy”")},
            {"with --read", Tone::tr("under “Read-only paths”")},
            {"out of --read, --write", Tone::tr("out of “Read-only paths”, “Writable paths”")},
            {"with --image", Tone::tr("under “Image”")},
            {"with --repo", Tone::tr("under “Repository”")},
            {"name with --branch", Tone::tr("name for the branch")},
            {"without --onto", Tone::tr("without “Onto my current HEAD”")},
            {"picked: --publish ", Tone::tr("picked: ")},
            {"add --runtime container", Tone::tr("pick the Container runtime")},
            {"add --runtime remote", Tone::tr("pick the Remote runtime")},
            {"add --runtime browser", Tone::tr("pick the Browser runtime")},
            {"Give --remote again", Tone::tr("Resume or fork it from More, and type the address again")},
            {"^--remote (names|is not a browser)", Tone::tr("The address \\1")},
            {"^--browser-profile does", Tone::tr("A profile does")},
            {"Give --image with one", Tone::tr("Under More, give an “Image”")},
            {"with --cpus and --memory", Tone::tr("under “CPUs” and “Memory”")},
            {"with --memory", Tone::tr("under “Memory”")},
            {"with --runtime sandbox,", Tone::tr("in the runtime sandbox,")},
            {"by --(resume|fork)", Tone::tr("in a \\1")},
            {", or use --force", {}},
            {"--force gives", Tone::tr("“Remove anyway” gives")},
            {"Name an agent \\(--agent.*after --\\.", Tone::tr("Pick an agent, or type a command.")},
            {"`nodgate (run --)?resume \\w+`", Tone::tr("Resume")},
            {"`nodgate run --fork \\w+`", Tone::tr("Fork")},
            {"`nodgate land \\w+`", Tone::tr("Land")},
            {"`nodgate diff` and `nodgate export`", Tone::tr("Changes and Export")},
            {"Read `nodgate diff \\w+` again.*", Tone::tr("Refresh the Changes tab, and read it again.")},
            {"Run `nodgate doctor`", Tone::tr("See This machine")},
            {"Run `nodgate daemon stop`", Tone::tr("Stop the daemon under This machine")},
            {"`nodgate daemon stop`", Tone::tr("“Stop the daemon”, under This machine,")},
            {"`nodgate secret set (\\w+)`", Tone::tr("Secrets, under This machine (as \\1)")},
            {"(?<!patch from )`nodgate diff[^`]*`", Tone::tr("the Changes tab")},
            {"`nodgate checkpoints[^`]*`", Tone::tr("the Checkpoints tab")},
            {"`nodgate (transcript|attach)[^`]*`", Tone::tr("the Terminal tab")},
            {"`nodgate show[^`]*`", Tone::tr("the run's header")},
            {"`nodgate approvals`", Tone::tr("the queue")},
            {"`nodgate workflow resume[^`]*`", Tone::tr("Resume")},
            {"`nodgate workflow ls`", Tone::tr("the Workflows page")},
            {"`nodgate identity (ls|--help)`", Tone::tr("Identities")},
            {"`nodgate skill (ls|signers)`", Tone::tr("Skills")},
            {"`nodgate ls`", Tone::tr("the sidebar")},
            {"`nodgate export`", Tone::tr("Export")}};
        std::vector<std::pair<QRegularExpression, QString>> made;
        for (const auto& [pattern, words] : table) {
            made.emplace_back(QRegularExpression(pattern), words);
        }
        return made;
    }();
    for (const auto& [pattern, words] : phrases) {
        text.replace(pattern, words);
    }
    static const QRegularExpression sentenceStart("(^|\n|\\. )the (?=\\w+ tab|run's header|queue|sidebar)");
    return text.replace(sentenceStart, "\\1The ");
}

} // namespace nodgate::gui
