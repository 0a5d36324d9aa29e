/* Names keys by their symbol and by their place. */
#include "display/wayland/key_names.h"

#include "base/macros.h"

#include <linux/input-event-codes.h>
#include <stdbool.h>

#define UNKNOWN "Unidentified"

// clang-format off
static const char *const codes[] = {
    [KEY_A] = "KeyA", [KEY_B] = "KeyB", [KEY_C] = "KeyC", [KEY_D] = "KeyD", [KEY_E] = "KeyE", [KEY_F] = "KeyF",
    [KEY_G] = "KeyG", [KEY_H] = "KeyH", [KEY_I] = "KeyI", [KEY_J] = "KeyJ", [KEY_K] = "KeyK", [KEY_L] = "KeyL",
    [KEY_M] = "KeyM", [KEY_N] = "KeyN", [KEY_O] = "KeyO", [KEY_P] = "KeyP", [KEY_Q] = "KeyQ", [KEY_R] = "KeyR",
    [KEY_S] = "KeyS", [KEY_T] = "KeyT", [KEY_U] = "KeyU", [KEY_V] = "KeyV", [KEY_W] = "KeyW", [KEY_X] = "KeyX",
    [KEY_Y] = "KeyY", [KEY_Z] = "KeyZ", [KEY_0] = "Digit0", [KEY_1] = "Digit1", [KEY_2] = "Digit2",
    [KEY_3] = "Digit3", [KEY_4] = "Digit4", [KEY_5] = "Digit5", [KEY_6] = "Digit6", [KEY_7] = "Digit7",
    [KEY_8] = "Digit8", [KEY_9] = "Digit9", [KEY_KP0] = "Numpad0", [KEY_KP1] = "Numpad1", [KEY_KP2] = "Numpad2",
    [KEY_KP3] = "Numpad3", [KEY_KP4] = "Numpad4", [KEY_KP5] = "Numpad5", [KEY_KP6] = "Numpad6",
    [KEY_KP7] = "Numpad7", [KEY_KP8] = "Numpad8", [KEY_KP9] = "Numpad9", [KEY_F1] = "F1", [KEY_F2] = "F2",
    [KEY_F3] = "F3", [KEY_F4] = "F4", [KEY_F5] = "F5", [KEY_F6] = "F6", [KEY_F7] = "F7", [KEY_F8] = "F8",
    [KEY_F9] = "F9", [KEY_F10] = "F10", [KEY_F11] = "F11", [KEY_F12] = "F12", [KEY_F13] = "F13", [KEY_F14] = "F14",
    [KEY_F15] = "F15", [KEY_F16] = "F16", [KEY_F17] = "F17", [KEY_F18] = "F18", [KEY_F19] = "F19",
    [KEY_F20] = "F20", [KEY_F21] = "F21", [KEY_F22] = "F22", [KEY_F23] = "F23", [KEY_F24] = "F24",
    [KEY_ESC] = "Escape", [KEY_MINUS] = "Minus", [KEY_EQUAL] = "Equal", [KEY_BACKSPACE] = "Backspace",
    [KEY_TAB] = "Tab", [KEY_LEFTBRACE] = "BracketLeft", [KEY_RIGHTBRACE] = "BracketRight", [KEY_ENTER] = "Enter",
    [KEY_SEMICOLON] = "Semicolon", [KEY_APOSTROPHE] = "Quote", [KEY_GRAVE] = "Backquote",
    [KEY_BACKSLASH] = "Backslash", [KEY_COMMA] = "Comma", [KEY_DOT] = "Period", [KEY_SLASH] = "Slash",
    [KEY_SPACE] = "Space", [KEY_102ND] = "IntlBackslash", [KEY_RO] = "IntlRo", [KEY_YEN] = "IntlYen",
    [KEY_LEFTCTRL] = "ControlLeft", [KEY_RIGHTCTRL] = "ControlRight", [KEY_LEFTSHIFT] = "ShiftLeft",
    [KEY_RIGHTSHIFT] = "ShiftRight", [KEY_LEFTALT] = "AltLeft", [KEY_RIGHTALT] = "AltRight",
    [KEY_LEFTMETA] = "MetaLeft", [KEY_RIGHTMETA] = "MetaRight", [KEY_CAPSLOCK] = "CapsLock",
    [KEY_NUMLOCK] = "NumLock", [KEY_SCROLLLOCK] = "ScrollLock", [KEY_COMPOSE] = "ContextMenu", [KEY_FN] = "Fn",
    [KEY_KPASTERISK] = "NumpadMultiply", [KEY_KPMINUS] = "NumpadSubtract", [KEY_KPPLUS] = "NumpadAdd",
    [KEY_KPDOT] = "NumpadDecimal", [KEY_KPENTER] = "NumpadEnter", [KEY_KPSLASH] = "NumpadDivide",
    [KEY_KPEQUAL] = "NumpadEqual", [KEY_KPCOMMA] = "NumpadComma", [KEY_KPLEFTPAREN] = "NumpadParenLeft",
    [KEY_KPRIGHTPAREN] = "NumpadParenRight", [KEY_UP] = "ArrowUp", [KEY_DOWN] = "ArrowDown",
    [KEY_LEFT] = "ArrowLeft", [KEY_RIGHT] = "ArrowRight", [KEY_HOME] = "Home", [KEY_END] = "End",
    [KEY_PAGEUP] = "PageUp", [KEY_PAGEDOWN] = "PageDown", [KEY_INSERT] = "Insert", [KEY_DELETE] = "Delete",
    [KEY_SYSRQ] = "PrintScreen", [KEY_PAUSE] = "Pause", [KEY_HELP] = "Help", [KEY_HANGEUL] = "Lang1",
    [KEY_HANJA] = "Lang2", [KEY_KATAKANA] = "Lang3", [KEY_HIRAGANA] = "Lang4", [KEY_ZENKAKUHANKAKU] = "Lang5",
    [KEY_HENKAN] = "Convert", [KEY_MUHENKAN] = "NonConvert", [KEY_KATAKANAHIRAGANA] = "KanaMode",
    [KEY_MUTE] = "AudioVolumeMute", [KEY_VOLUMEDOWN] = "AudioVolumeDown", [KEY_VOLUMEUP] = "AudioVolumeUp",
    [KEY_PLAYPAUSE] = "MediaPlayPause", [KEY_STOPCD] = "MediaStop", [KEY_NEXTSONG] = "MediaTrackNext",
    [KEY_PREVIOUSSONG] = "MediaTrackPrevious", [KEY_CONFIG] = "MediaSelect", [KEY_EJECTCD] = "Eject",
    [KEY_POWER] = "Power", [KEY_SLEEP] = "Sleep", [KEY_WAKEUP] = "WakeUp", [KEY_BACK] = "BrowserBack",
    [KEY_FORWARD] = "BrowserForward", [KEY_REFRESH] = "BrowserRefresh", [KEY_STOP] = "BrowserStop",
    [KEY_SEARCH] = "BrowserSearch", [KEY_HOMEPAGE] = "BrowserHome", [KEY_BOOKMARKS] = "BrowserFavorites",
    [KEY_MAIL] = "LaunchMail", [KEY_FILE] = "LaunchApp1", [KEY_CALC] = "LaunchApp2", [KEY_AGAIN] = "Again",
    [KEY_UNDO] = "Undo", [KEY_CUT] = "Cut", [KEY_COPY] = "Copy", [KEY_PASTE] = "Paste", [KEY_FIND] = "Find",
    [KEY_OPEN] = "Open", [KEY_FRONT] = "Select", [KEY_PROPS] = "Props",
};

/* Shift and Alt make Meta_L on common keymaps, and the web's Meta is the logo key. */
static const struct {
    xkb_keysym_t symbol;
    const char *name;
} keys[] = {
    {XKB_KEY_Return, "Enter"}, {XKB_KEY_KP_Enter, "Enter"}, {XKB_KEY_ISO_Enter, "Enter"}, {XKB_KEY_Tab, "Tab"},
    {XKB_KEY_KP_Tab, "Tab"}, {XKB_KEY_ISO_Left_Tab, "Tab"}, {XKB_KEY_BackSpace, "Backspace"},
    {XKB_KEY_Escape, "Escape"}, {XKB_KEY_Delete, "Delete"}, {XKB_KEY_KP_Delete, "Delete"},
    {XKB_KEY_Insert, "Insert"}, {XKB_KEY_KP_Insert, "Insert"}, {XKB_KEY_Clear, "Clear"},
    {XKB_KEY_KP_Begin, "Clear"}, {XKB_KEY_Up, "ArrowUp"}, {XKB_KEY_KP_Up, "ArrowUp"}, {XKB_KEY_Down, "ArrowDown"},
    {XKB_KEY_KP_Down, "ArrowDown"}, {XKB_KEY_Left, "ArrowLeft"}, {XKB_KEY_KP_Left, "ArrowLeft"},
    {XKB_KEY_Right, "ArrowRight"}, {XKB_KEY_KP_Right, "ArrowRight"}, {XKB_KEY_Home, "Home"},
    {XKB_KEY_KP_Home, "Home"}, {XKB_KEY_End, "End"}, {XKB_KEY_KP_End, "End"}, {XKB_KEY_Page_Up, "PageUp"},
    {XKB_KEY_KP_Page_Up, "PageUp"}, {XKB_KEY_Page_Down, "PageDown"}, {XKB_KEY_KP_Page_Down, "PageDown"},
    {XKB_KEY_Shift_L, "Shift"}, {XKB_KEY_Shift_R, "Shift"}, {XKB_KEY_Control_L, "Control"},
    {XKB_KEY_Control_R, "Control"}, {XKB_KEY_Alt_L, "Alt"}, {XKB_KEY_Alt_R, "Alt"}, {XKB_KEY_Meta_L, "Alt"},
    {XKB_KEY_Meta_R, "Alt"}, {XKB_KEY_Super_L, "Meta"}, {XKB_KEY_Super_R, "Meta"}, {XKB_KEY_Hyper_L, "Hyper"},
    {XKB_KEY_Hyper_R, "Hyper"}, {XKB_KEY_ISO_Level3_Shift, "AltGraph"}, {XKB_KEY_Mode_switch, "ModeChange"},
    {XKB_KEY_ISO_Next_Group, "GroupNext"}, {XKB_KEY_ISO_Prev_Group, "GroupPrevious"},
    {XKB_KEY_Caps_Lock, "CapsLock"}, {XKB_KEY_Num_Lock, "NumLock"}, {XKB_KEY_Scroll_Lock, "ScrollLock"},
    {XKB_KEY_Multi_key, "Compose"}, {XKB_KEY_Menu, "ContextMenu"}, {XKB_KEY_Print, "PrintScreen"},
    {XKB_KEY_Sys_Req, "PrintScreen"}, {XKB_KEY_Pause, "Pause"}, {XKB_KEY_Break, "Pause"}, {XKB_KEY_Help, "Help"},
    {XKB_KEY_Find, "Find"}, {XKB_KEY_Undo, "Undo"}, {XKB_KEY_Redo, "Redo"}, {XKB_KEY_Cancel, "Cancel"},
    {XKB_KEY_Select, "Select"}, {XKB_KEY_Execute, "Execute"}, {XKB_KEY_Henkan, "Convert"},
    {XKB_KEY_Muhenkan, "NonConvert"}, {XKB_KEY_Hiragana, "Hiragana"}, {XKB_KEY_Katakana, "Katakana"},
    {XKB_KEY_Hiragana_Katakana, "HiraganaKatakana"}, {XKB_KEY_Zenkaku_Hankaku, "ZenkakuHankaku"},
    {XKB_KEY_Eisu_toggle, "Eisu"}, {XKB_KEY_Hangul, "HangulMode"}, {XKB_KEY_Hangul_Hanja, "HanjaMode"},
    {XKB_KEY_XF86AudioMute, "AudioVolumeMute"}, {XKB_KEY_XF86AudioLowerVolume, "AudioVolumeDown"},
    {XKB_KEY_XF86AudioRaiseVolume, "AudioVolumeUp"}, {XKB_KEY_XF86AudioMicMute, "MicrophoneVolumeMute"},
    {XKB_KEY_XF86AudioPlay, "MediaPlayPause"}, {XKB_KEY_XF86AudioPause, "MediaPause"},
    {XKB_KEY_XF86AudioStop, "MediaStop"}, {XKB_KEY_XF86AudioNext, "MediaTrackNext"},
    {XKB_KEY_XF86AudioPrev, "MediaTrackPrevious"}, {XKB_KEY_XF86AudioForward, "MediaFastForward"},
    {XKB_KEY_XF86AudioRewind, "MediaRewind"}, {XKB_KEY_XF86AudioRecord, "MediaRecord"},
    {XKB_KEY_XF86Eject, "Eject"}, {XKB_KEY_XF86PowerOff, "PowerOff"}, {XKB_KEY_XF86Sleep, "Standby"},
    {XKB_KEY_XF86WakeUp, "WakeUp"}, {XKB_KEY_XF86MonBrightnessUp, "BrightnessUp"},
    {XKB_KEY_XF86MonBrightnessDown, "BrightnessDown"}, {XKB_KEY_XF86Back, "BrowserBack"},
    {XKB_KEY_XF86Forward, "BrowserForward"}, {XKB_KEY_XF86Reload, "BrowserRefresh"},
    {XKB_KEY_XF86Refresh, "BrowserRefresh"}, {XKB_KEY_XF86Stop, "BrowserStop"},
    {XKB_KEY_XF86Search, "BrowserSearch"}, {XKB_KEY_XF86HomePage, "BrowserHome"},
    {XKB_KEY_XF86Favorites, "BrowserFavorites"}, {XKB_KEY_XF86Mail, "LaunchMail"},
    {XKB_KEY_XF86Calculator, "LaunchApplication2"}, {XKB_KEY_XF86Cut, "Cut"}, {XKB_KEY_XF86Copy, "Copy"},
    {XKB_KEY_XF86Paste, "Paste"}, {XKB_KEY_XF86Open, "Open"},
};
// clang-format on

const char *name_code(uint32_t scancode)
{
    return scancode < COUNT_OF(codes) && codes[scancode] ? codes[scancode] : UNKNOWN;
}

const char *name_key(xkb_keysym_t symbol, uint32_t scancode, char character[KEY_TEXT_SIZE])
{
    character[0] = '\0';
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i].symbol == symbol)
            return keys[i].name;
    if (symbol >= XKB_KEY_F1 && symbol <= XKB_KEY_F24) {
        static const uint16_t places[] = {KEY_F1, KEY_F11, KEY_F13};
        uint32_t number = symbol - XKB_KEY_F1;
        return codes[number < 10   ? places[0] + number
                     : number < 12 ? places[1] + number - 10
                                   : places[2] + number - 12];
    }
    if (symbol >= XKB_KEY_dead_grave && symbol <= XKB_KEY_dead_longsolidusoverlay &&
        (symbol <= XKB_KEY_dead_currency || symbol >= XKB_KEY_dead_a))
        return "Dead";
    uint32_t point = xkb_keysym_to_utf32(symbol);
    bool is_control = point < ' ' || (point >= 0x7f && point < 0xa0);
    if (!is_control && xkb_keysym_to_utf8(symbol, character, KEY_TEXT_SIZE) > 0)
        return character;
    /* The usual keymaps give these to makers' launch keys. */
    return scancode >= KEY_F13 && scancode <= KEY_F24 ? codes[scancode] : UNKNOWN;
}
