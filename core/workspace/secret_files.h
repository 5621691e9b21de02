#pragma once

#include <functional>
#include <string>

namespace nodgate::workspace {

/// Why the file looks secret, as in "it holds a private key"; empty where it does not. `read` is
/// called only for a name that calls for a look at the content.
std::string whySecret(const std::string& path, const std::function<std::string()>& read);

/// Whether the name says that the file is a model to fill in, as ".env.example" does.
bool isExampleFile(const std::string& path);

} // namespace nodgate::workspace
