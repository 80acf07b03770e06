# Load with: waitlint completion fish | source
function __waitlint_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l program $words[1]
    set -e words[1]
    $program __complete $words "$typed" 2>/dev/null
end
complete -c waitlint -a '(__waitlint_complete)'
