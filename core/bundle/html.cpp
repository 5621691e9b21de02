#include "core/bundle/html.h"

#include "core/base/digest.h"

namespace nodgate::bundle {
namespace {

constexpr const char* pageOpening = R"html(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
:root { --page: #f5f6f8; --card: #fff; --ink: #1b2129; --dim: #5a6573; --line: #dde1e7;
        --good: #17693a; --good-bg: #e2f5e9; --warn: #7d5200; --warn-bg: #fdf1d3;
        --bad: #a8232b; --bad-bg: #fde7e8; --hunk: #2b56a8; }
@media (prefers-color-scheme: dark) {
  :root { --page: #12151a; --card: #1a1f26; --ink: #e3e7ed; --dim: #97a2b0; --line: #2d353f;
          --good: #74d99a; --good-bg: #15301f; --warn: #efc05f; --warn-bg: #362b10;
          --bad: #ff959b; --bad-bg: #3b1a1d; --hunk: #8db4ff; }
}
body { max-width: 68rem; margin: 0 auto; padding: 2rem 1.25rem 4rem; background: var(--page);
       color: var(--ink); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0 0 .75rem; font-size: 1.7rem; }
h2 { margin: 0 0 .6rem; font-size: 1.05rem; }
section { margin-top: 1rem; padding: 1rem 1.25rem; background: var(--card);
          border: 1px solid var(--line); border-radius: 10px; }
p { margin: .4rem 0; }
table { width: 100%; border-collapse: collapse; }
th, td { padding: .4rem 1rem .4rem 0; text-align: left; vertical-align: top; }
tr + tr > * { border-top: 1px solid var(--line); }
th, small, .note { color: var(--dim); font-weight: 400; }
th, .tight, b { white-space: nowrap; }
td:last-child { padding-right: 0; }
img { max-width: 100%; border: 1px solid var(--line); }
small { display: block; }
code, pre { font: 13px/1.5 ui-monospace, monospace; }
pre { margin: 0; white-space: pre-wrap; tab-size: 4; }
pre span { display: block; min-height: 1.5em; padding: 0 .5rem; }
b { padding: .1rem .6rem; border-radius: 1rem; font-size: .85rem; }
.task { white-space: pre-wrap; }
p.good, p.warn { padding: .6rem 1rem; border-radius: 8px; }
.good { color: var(--good); background: var(--good-bg); }
.warn { color: var(--warn); background: var(--warn-bg); }
.bad { color: var(--bad); background: var(--bad-bg); }
.hunk { color: var(--hunk); }
.file { margin-top: .75rem; background: var(--page); font-weight: 700; }
</style>
)html";

} // namespace

Html Html::text(std::string_view untrusted, std::size_t limit, Layout layout) {
    Html html;
    for (const char byte : revealed(elided(untrusted, limit), layout)) {
        if (std::string_view("&<>\"'").find(byte) != std::string_view::npos) {
            html.m_markup += "&#" + std::to_string(byte) + ";";
        } else {
            html.m_markup += byte;
        }
    }
    return html;
}

Html Html::element(const char* tag, const Html& content) {
    const std::string opening = tag;
    const std::string name = opening.substr(0, opening.find(' '));
    Html html;
    html.m_markup = "<" + opening + ">" + content.m_markup + "</" + name + ">";
    html.m_markup += name == "tr" || name == "section" ? "\n" : "";
    return html;
}

Html Html::section(const char* title, const Html& content) {
    return element("section", element("h2", title) + content);
}

Html Html::table(std::initializer_list<const char*> headings, const Html& rows) {
    Html head;
    for (const char* heading : headings) {
        head += element("th", heading);
    }
    return element("table", element("tr", head) + rows);
}

Html Html::picture(std::string_view bytes, bool jpeg) {
    Html html;
    html.m_markup = std::string(R"(<img alt="Screenshot" src="data:image/)") + (jpeg ? "jpeg" : "png") +
                    ";base64," + toBase64(bytes) + "\">\n";
    return html;
}

Html& Html::operator+=(const Html& more) {
    m_markup += more.m_markup;
    return *this;
}

std::string Html::page(std::string_view title) const {
    return pageOpening + element("title", title).m_markup + "\n</head>\n<body>\n" + m_markup +
           "</body>\n</html>\n";
}

} // namespace nodgate::bundle
