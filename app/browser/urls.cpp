#include "app/browser/urls.h"

#include "core/base/error.h"
#include "core/model/url.h"

namespace nodgate::browser {

std::string asSent(std::string_view url) {
    std::string sent(url.substr(0, url.find('#')));
    if (const std::size_t start = sent.find("://"); sent.starts_with("http") && start != std::string::npos) {
        const std::size_t at = sent.substr(0, sent.find('/', start + 3)).rfind('@');
        sent.erase(start + 3, at == std::string::npos ? 0 : at - start - 2);
    }
    return sent;
}

std::string hostOf(std::string_view url) {
    const std::string sent = asSent(url.substr(url.starts_with("blob:") ? 5 : 0));
    try {
        return Url::parse(sent.substr(0, sent.find('/', sent.find("://") + 3))).endpoint.host;
    } catch (const Error&) {
        return {};
    }
}

} // namespace nodgate::browser
