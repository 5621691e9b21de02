#include "app/provider/adapters.h"
#include "runtimes/ssh/adapter.h"

namespace nodgate::provider {
namespace {

const bool sshAdded =
    add("ssh", []() -> std::unique_ptr<Provider> { return std::make_unique<ssh::Adapter>(); });

} // namespace
} // namespace nodgate::provider
