nodgate_tests(supervisor nodgate::agents nodgate::dotfiles nodgate::policy nodgate::supervisor nodgate::templates
    nodgate::usage)
