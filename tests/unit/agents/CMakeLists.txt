nodgate_tests(agents nodgate::agents nodgate::dotfiles nodgate::usage)
