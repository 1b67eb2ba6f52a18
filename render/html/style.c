/* The style sheet, in parts that are each short enough for a C string. Fonts are the reader's own.
 * A tone's class sets --tone and --tint, which whatever is inside it may use. */
#include "render/html/html.h"

static const char colours[] =
    ":root{color-scheme:light dark;"
    "--page:#f6f7f9;--card:#fff;--inset:#f8f9fb;--chip:#eceff3;--rule:#dce0e6;"
    "--ink:#1a202b;--quiet:#566070;--faint:#8a93a2;--link:#1c56c4;--mark:#ffe9a6;"
    "--good:#136f3f;--good-tint:#e3f5ea;--doubt:#835500;--doubt-tint:#fdf2d5;"
    "--bad:#ba2130;--bad-tint:#fde9ea;"
    "--mono:ui-monospace,SFMono-Regular,Menlo,Consolas,'Liberation Mono',monospace}\n"
    "@media (prefers-color-scheme:dark){:root{"
    "--page:#0f1319;--card:#181d26;--inset:#131820;--chip:#262d39;--rule:#2e3644;"
    "--ink:#e5e9f0;--quiet:#a0aabb;--faint:#6c778a;--link:#85b1ff;--mark:#5a4710;"
    "--good:#5fd394;--good-tint:#13301f;--doubt:#ecbd55;--doubt-tint:#352a0f;"
    "--bad:#ff8a92;--bad-tint:#3d191e}}\n"
    ".plain{--tone:var(--quiet);--tint:var(--chip)}\n"
    ".good,.passed{--tone:var(--good);--tint:var(--good-tint)}\n"
    ".doubt,.doubted{--tone:var(--doubt);--tint:var(--doubt-tint)}\n"
    ".bad,.stopped{--tone:var(--bad);--tint:var(--bad-tint)}\n"
    ".unreached{--tone:var(--faint);--tint:transparent}\n";

static const char elements[] =
    "*{box-sizing:border-box}\n"
    "body{margin:0;background:var(--page);color:var(--ink);overflow-wrap:anywhere;"
    "font:.9375rem/1.5 system-ui,-apple-system,'Segoe UI',Roboto,'Liberation Sans',sans-serif;"
    "-webkit-text-size-adjust:100%}\n"
    "h1,h2,h3,p,dl,dd,ol,ul,figure,pre{margin:0;padding:0}\n"
    "h1{font-size:1.625rem;line-height:1.25;letter-spacing:-.01em}\n"
    "h2{font-size:1.0625rem;margin:2rem 0 .75rem}\n"
    "h3{font-size:1.0625rem;font-weight:500}\n"
    "a{color:var(--link);text-underline-offset:.18em;text-decoration-thickness:1px}\n"
    ":focus-visible{outline:2px solid var(--link);outline-offset:2px}\n"
    "code,pre{font-family:var(--mono);font-size:.875em}\n"
    "code{background:var(--chip);border-radius:4px;padding:.1em .35em;unicode-bidi:isolate;"
    "white-space:pre-wrap;-webkit-box-decoration-break:clone;box-decoration-break:clone}\n"
    "pre{background:var(--inset);border:1px solid var(--rule);border-radius:8px;padding:.75rem;"
    "margin-top:.5rem;white-space:pre-wrap}\n"
    "small,.quiet{color:var(--quiet)}\n"
    "summary{color:var(--link);cursor:pointer;width:fit-content;padding:.125rem 0}\n"
    "svg{fill:none;stroke-linecap:round;stroke-linejoin:round}\n"
    "dl{display:grid;grid-template-columns:7rem minmax(0,1fr);gap:.375rem 1rem}\n"
    "dl:empty{display:none}\n"
    "dt{color:var(--quiet);grid-column:1}\n"
    "dd{grid-column:2}\n";

static const char frame[] =
    "main,.masthead{padding-inline:max(1rem,50% - 30rem)}\n"
    "main{padding-block:2rem 3rem}\n"
    ".masthead{display:flex;align-items:center;gap:1rem;min-height:3rem;color:var(--quiet);"
    "background:var(--card);border-bottom:1px solid var(--rule)}\n"
    ".brand{display:flex;align-items:center;gap:.5rem;font-weight:700;color:var(--ink)}\n"
    ".brand svg{width:22px;height:22px;stroke:var(--link);stroke-width:2.2}\n"
    ".card{background:var(--card);border:1px solid var(--rule);border-radius:10px;"
    "padding:1rem 1.25rem;margin-bottom:.75rem;display:grid;gap:.75rem;"
    "grid-template-columns:minmax(0,1fr);align-content:start}\n"
    ".card:target{outline:2px solid var(--link)}\n"
    ".card>header,.card>footer{display:flex;flex-wrap:wrap;align-items:baseline;gap:.25rem .5rem}\n"
    ".card>footer{justify-content:space-between;color:var(--quiet);font-size:.8125rem}\n"
    ".badge{background:var(--tint);color:var(--tone);border-radius:1em;padding:.15em .65em;"
    "font-size:.75rem;font-weight:600;white-space:nowrap;letter-spacing:0;vertical-align:.1em}\n"
    ".place{color:var(--quiet);font-size:.8125rem;font-weight:400}\n"
    ".note{background:var(--tint);border-left:3px solid var(--tone);border-radius:6px;"
    "padding:.625rem .875rem;margin-top:1rem}\n"
    ".empty{border:1px dashed var(--faint);border-radius:10px;padding:2.5rem 1.25rem;"
    "margin-top:1.5rem;text-align:center}\n"
    ".empty p{color:var(--quiet);max-width:34rem;margin:.5rem auto}\n"
    ".pager{display:flex;justify-content:center;align-items:center;gap:1rem;margin-top:1.25rem}\n"
    ".pager a{padding:.625rem .5rem}\n"
    ".colophon{color:var(--quiet);font-size:.8125rem;margin-top:2rem}\n";

static const char report[] = ".verdict{display:flex;gap:.875rem}\n"
                             ".verdict p{margin-top:.25rem}\n"
                             ".emblem{flex:none;width:2rem;height:2rem}\n"
                             ".emblem circle{fill:var(--tone)}\n"
                             ".emblem path{stroke:var(--card);stroke-width:2.4}\n"
                             ".finding:not(.plain){border-left:3px solid var(--tone)}\n"
                             ".finding header{margin-bottom:-.375rem}\n"
                             ".subject{color:var(--quiet);font:.8125rem/1.5 var(--mono)}\n";

static const char paths[] =
    ".paths{display:grid;grid-template-columns:repeat(auto-fit,minmax(min(19rem,100%),1fr));"
    "gap:.75rem}\n"
    ".path{background:var(--inset);border:1px solid var(--rule);border-radius:8px;"
    "padding:.75rem 1rem 1rem}\n"
    "figcaption{color:var(--quiet);font-size:.75rem;font-weight:600;letter-spacing:.05em;"
    "text-transform:uppercase;margin-bottom:.625rem}\n"
    ".path ol{list-style:none}\n"
    ".path li{position:relative;padding-left:44px}\n"
    ".path .place{display:block;font-size:.75rem}\n"
    ".station{position:absolute;left:0;top:0;width:32px;height:32px;z-index:1}\n"
    ".tile{fill:var(--tint);stroke:var(--tone);stroke-width:1.2}\n"
    ".sign{stroke:var(--tone);stroke-width:1.6}\n"
    ".hop{min-height:32px;padding-top:4px}\n"
    ".hop code{font-weight:700;background:none;padding:0;margin-right:.25em}\n"
    ".unreached>.hop{color:var(--quiet)}\n"
    ".leg{display:flex;align-items:center;min-height:24px;padding-bottom:6px;"
    "color:var(--quiet);font-size:.875rem}\n"
    ".leg.stopped,.leg.doubted{min-height:44px}\n"
    ".leg strong{color:var(--tone);margin-right:.25em}\n"
    ".leg code{color:var(--ink)}\n"
    ".rail{position:absolute;left:0;top:32px;width:32px;height:calc(100% - 32px)}\n"
    ".rail svg{overflow:visible}\n"
    ".rail line{stroke:var(--tone);stroke-width:2}\n"
    ".leg:not(.passed) line{stroke-dasharray:2 5}\n"
    ".arrow,.obstacle circle{fill:var(--tone)}\n"
    ".stopped .arrow{display:none}\n"
    ".obstacle path{stroke:var(--card);stroke-width:2}\n"
    "h3 code{display:inline-block;max-width:100%;padding-block:0}\n"
    "mark{background:none;color:inherit}\n"
    ".path mark code{background:var(--mark);color:var(--ink);padding:.1em .35em;"
    "box-shadow:inset 0 -2px var(--doubt)}\n";

static const char events[] =
    "form{display:flex;gap:.5rem;margin:1.25rem 0 1rem}\n"
    "input,button{font:inherit;font-size:1rem;color:inherit;background:var(--card);"
    "border:1px solid var(--faint);border-radius:8px;padding:.5rem .875rem}\n"
    "input{flex:1;min-width:0}\n"
    "button{background:var(--link);border-color:var(--link);color:var(--card);cursor:pointer}\n"
    ".rows{list-style:none;background:var(--card);border:1px solid var(--rule);"
    "border-radius:10px}\n"
    ".rows li{display:flex;flex-wrap:wrap;justify-content:space-between;gap:0 1rem;"
    "padding:.625rem 1.25rem}\n"
    ".rows li+li{border-top:1px solid var(--rule)}\n"
    ".rows a{font-weight:600;text-decoration:none}\n"
    ".rows .in1{padding-left:2.25rem}.rows .in2{padding-left:3.25rem}\n"
    ".rows .in3{padding-left:4rem}.rows .in4{padding-left:4.75rem}\n"
    ".wide{flex-basis:100%}\n"
    ".count{color:var(--quiet);font-size:.875rem}\n"
    ".count code{color:var(--ink)}\n"
    ".cards{display:grid;grid-template-columns:repeat(auto-fit,minmax(min(19rem,100%),1fr));"
    "gap:0 .75rem;margin-top:1.25rem}\n"
    ".cards dl{grid-template-columns:7.5rem minmax(0,1fr)}\n"
    "h1+p{margin-top:.25rem}\n"
    ".note ul{padding-left:1.25rem}\n";

static const char phones[] = "@media (max-width:40rem){"
                             "main{padding-top:1.25rem}"
                             "h1{font-size:1.3125rem}"
                             ".card{padding:.875rem}"
                             ".path{padding-inline:.75rem}"
                             "dl{grid-template-columns:5.75rem minmax(0,1fr);column-gap:.5rem}"
                             "}\n";

struct dg_str dg_html_style(struct dg_arena *arena)
{
    static const char *const parts[] = {colours, elements, frame, report, paths, events, phones};
    struct dg_buf buf = dg_buf_on(arena);

    for (size_t i = 0; i < DG_COUNT(parts); i++)
        dg_buf_puts(&buf, parts[i]);
    return dg_buf_str(&buf);
}
