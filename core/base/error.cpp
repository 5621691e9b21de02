#include "core/base/error.h"

#include <cerrno>
#include <system_error>

namespace nodgate {

Error refused(const std::string& cause, std::string remedy) {
    return {Error::Kind::Refused, cause, std::move(remedy)};
}

Error badInput(const std::string& cause, std::string remedy) {
    return {Error::Kind::BadInput, cause, std::move(remedy)};
}

Error cannotStart(const std::string& cause, std::string remedy) {
    return {Error::Kind::CannotStart, cause, std::move(remedy)};
}

Error systemError(const std::string& action) {
    const int code = errno;
    std::string remedy;
    if (code == ENOSPC || code == EDQUOT) {
        remedy = "Free some disk space and try again.";
    } else if (code == ENOENT || code == ENOTDIR || code == EISDIR) {
        remedy = "Check the path.";
    } else if (code == EACCES || code == EROFS) {
        remedy = "Check its owner and permissions.";
    } else if (code == EMFILE || code == ENFILE) {
        remedy = "Stop some runs, or raise the open-file limit.";
    }
    return refused(action + ": " + std::generic_category().message(code), remedy);
}

Error asError(const std::exception& exception) {
    const auto* error = dynamic_cast<const Error*>(&exception);
    return error != nullptr ? *error : refused(exception.what());
}

std::string describe(const std::exception& exception) {
    const Error error = asError(exception);
    return error.remedy().empty() ? error.what() : std::string(error.what()) + ". " + error.remedy();
}

} // namespace nodgate
