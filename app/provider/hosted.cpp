#include "app/provider/adapters.h"
#include "runtimes/hosted/adapter.h"

namespace nodgate::provider {
namespace {

template <auto makeService>
std::unique_ptr<Provider> makeHosted() {
    return std::make_unique<hosted::Adapter>(makeService());
}

[[maybe_unused]] const bool hostedAdded =
    add("e2b", makeHosted<hosted::makeE2b>) && add("daytona", makeHosted<hosted::makeDaytona>);

} // namespace
} // namespace nodgate::provider
