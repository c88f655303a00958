# snek's shell integration for fish. It marks prompts and commands (OSC 133) and reports the
# folder (OSC 7). Load it at the end of ~/.config/fish/config.fish: snek term init fish | source
if status is-interactive; and not set -q __snek_osc
    # If fish 4 or other software sends the marks, snek's go under a number that terminals ignore.
    set -g __snek_osc 133
    status test-feature mark-prompt
    set -l own_marks $status
    if test $own_marks = 0; or begin
            test $own_marks = 2; and not string match -q '3.*' $version
        end; or functions fish_prompt (functions --handlers | string replace -r '.* ' '') 2>/dev/null | string match -q "*]$__snek_osc;*"
        set __snek_osc 7633
    end

    function __snek_prompt --on-event fish_prompt
        printf '\e]7;file://%s%s\a' $hostname (string escape --style=url -- $PWD)
        # A prompt that has been defined anew is wrapped anew.
        if test $__snek_osc = 133; and functions -q fish_prompt; and not functions fish_prompt | string match -q '*__snek_user_prompt*'
            functions -e __snek_user_prompt
            functions -c fish_prompt __snek_user_prompt
            function fish_prompt
                set -l prompt (__snek_user_prompt | string collect)
                printf '\e]%s;A\a%s\e]%s;B\a' $__snek_osc "$prompt" $__snek_osc
            end
        end
    end

    function __snek_run --on-event fish_preexec
        printf '\e]%s;C;cmdline_url=%s\a' $__snek_osc (string escape --style=url -- "$argv")
    end

    function __snek_end --on-event fish_postexec
        printf '\e]%s;D;%s\a' $__snek_osc $status
    end
end
