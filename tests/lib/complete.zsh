# usage: zsh -f complete.zsh FOLDER LINE
# Types LINE and a tab into an interactive zsh, and prints what it would offer.

folder=$1
if [[ ! -e $folder/setup ]]; then
	phasetrace completions zsh >$folder/_phasetrace
	cat >$folder/setup <<'END'
fpath=(${0:h} $fpath)
autoload compinit && compinit -u -d ${0:h}/dump
compadd() {
	local -a matches
	((${@[(I)-[OAD]]})) || builtin compadd -O matches "$@"
	print -rl -- $matches >>$offers
	builtin compadd "$@"
}
complete_and_leave() { zle complete-word; exit }
zle -N complete_and_leave
bindkey '^I' complete_and_leave
print PREPARED
END
fi

export offers=$folder/offers
: >$offers
zmodload zsh/zpty
zpty shell TERM=dumb timeout -s KILL --foreground 30 zsh -fi
zpty -w shell "source ${(q)folder}/setup"
zpty -r shell reply '*PREPARED*'
zpty -wn shell "$2"$'\t'
while zpty -r shell reply; do :; done
cat $offers
