# `nodgate --complete` prints what the shell is to add, then a word, a tab and its meaning a line.
function __nodgate_words
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l typed (commandline --current-token --cut-at-cursor | string unescape)
    set -l program (string replace --regex '^~/' $HOME/ -- $words[1])
    set -l lines ($program --complete $words[2..-1] "$typed" 2>/dev/null)
    string join \n -- $lines[2..-1]

    set -l option (string match --regex -- '^--[^=]*=' "$typed")
    set -l value (string replace --regex -- '^--[^=]*=' '' "$typed")
    switch "$lines[1]"
        case files
            string join \n -- "$option"(__fish_complete_path "$value")
        case folders
            string join \n -- "$option"(__fish_complete_directories "$value")
        case commands
            complete --do-complete "$typed"
    end
end

complete --command nodgate --no-files --arguments '(__nodgate_words)'
