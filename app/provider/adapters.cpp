#include "app/provider/adapters.h"

#include "runtimes/hosted/adapter.h"
#include "runtimes/kube/kube.h"
#include "runtimes/ssh/adapter.h"

namespace nodgate::provider {
namespace {

std::unique_ptr<Provider> makeSsh() {
    return std::make_unique<ssh::Adapter>();
}

template <auto makeService>
std::unique_ptr<Provider> makeHosted() {
    return std::make_unique<hosted::Adapter>(makeService());
}

} // namespace

const std::map<std::string, Maker>& adapters() {
    static const std::map<std::string, Maker> all{{"ssh", makeSsh},
                                                  {"k8s", kube::makeProvider},
                                                  {"e2b", makeHosted<hosted::makeE2b>},
                                                  {"daytona", makeHosted<hosted::makeDaytona>}};
    return all;
}

} // namespace nodgate::provider
