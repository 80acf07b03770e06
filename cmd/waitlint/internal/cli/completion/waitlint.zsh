#compdef waitlint
# Load with: source <(waitlint completion zsh)
_waitlint() {
  local -a found
  found=(${(f)"$("${words[1]}" __complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  compadd -a found
  if (( CURRENT == 2 || ${#found} == 0 )); then
    _files
  fi
}
if [[ ${funcstack[1]} == _waitlint ]]; then
  _waitlint
else
  compdef _waitlint waitlint
fi
