# Loads snek's integration into a fish in Neovim's :terminal, and gives the user's XDG_DATA_DIRS back. See ../../../integration.lua.
if status is-interactive
    if set -q SNEK_XDG_DATA_DIRS
        set -gx XDG_DATA_DIRS $SNEK_XDG_DATA_DIRS
    else
        set -eg XDG_DATA_DIRS
    end
    set -eg SNEK_XDG_DATA_DIRS

    # The user's own files come later, and the integration must see their prompt.
    function __snek_start --on-event fish_prompt
        functions -e __snek_start
        $SNEK_PROGRAM term init fish | source
        __snek_prompt
    end
end
