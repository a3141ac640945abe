"""The set-up page's text, as HTML."""

BROWSER_NAMES = {"chromium": "Chrome / Edge", "firefox": "Firefox"}

WORDING = {
    "en": {
        "sign_in_waiting": "Answer in the bbridge extension",
        "sign_in_waiting_body": (
            "<p>An assistant asks to use the browser <code>{browser_id}</code>. The extension opens a "
            "window of its own, where you allow or refuse that. This page never asks for a token.</p>"
            "<p><b>If no window appears:</b></p><ol>"
            "<li>Open this page's address in a new tab of the browser that is paired under that id.</li>"
            '<li>If none has it yet, <a href="{setup}">install and pair the extension</a>.</li>'
            "<li>Check that the extension's popup says Connected, then reload this page.</li></ol>"
        ),
        "sign_in_over": "This sign-in has expired",
        "sign_in_over_body": "<p>Nothing was allowed. Start again from the assistant.</p>",
        "sign_in_bad_redirect": "This sign-in leads to a wrong address",
        "sign_in_bad_redirect_body": (
            "<p>It would send access to a redirect address that the assistant did not register, "
            "so it was stopped. Nothing was allowed.</p>"
            "<p>If you started it, remove the connector in the assistant and add it again. "
            "If someone sent you this link, close the page.</p>"
        ),
        "sign_in_bad_request": "This sign-in is not valid",
        "sign_in_bad_request_body": (
            "<p>The assistant is not registered here, or its request is incomplete or for another browser. "
            "Nothing was allowed.</p><p>Remove the connector in the assistant and add it again, "
            "with the address <code>{setup}mcp/{browser_id}</code> and no client id.</p>"
        ),
        "language_name": "English",
        "title": "Set up bbridge",
        "lead": "Lend this browser to an agent, within limits that you set.",
        "get_heading": "Get the extension",
        "download": "Download for {}",
        "switch_browser": "I use {}",
        "load_heading": "Load it",
        "load_chromium": (
            "<li>Unzip it, and <b>keep the folder</b>: the browser runs the extension from there. "
            "If the browser warns about the download, choose <b>Keep</b>.</li>"
            "<li>Go to <code>chrome://extensions</code> (in Edge, <code>edge://extensions</code>).</li>"
            "<li>Turn on <b>Developer mode</b>, and leave it on: bbridge stops without it.</li>"
            "<li>Click <b>Load unpacked</b> and choose the folder.</li>"
            "<li><b>Pin</b> bbridge from the toolbar's puzzle-piece menu, so that Pause is in reach.</li>"
        ),
        "note_chromium": "Needs version 133 or later. A debugging bar shows while an agent works.",
        "load_firefox": (
            "<li>Go to <code>about:debugging#/runtime/this-firefox</code>.</li>"
            "<li>Click <b>Load Temporary Add-on…</b> and choose the zip. <b>Keep the zip</b>: the browser "
            "runs the extension from there.</li>"
            "<li>If its icon is not on the toolbar, <b>pin</b> it from the puzzle-piece menu.</li>"
        ),
        "note_firefox": (
            "Needs version 140 or later. Firefox removes a temporary add-on when it closes; "
            "the manual's Firefox page explains how to install it for good."
        ),
        "pair_heading": "Pair it",
        "pair": (
            "The extension's settings open by themselves. Paste the <b>pairing string</b> that the gateway "
            "printed when it started, or enter your token and this address:"
        ),
        "address_label": "Gateway address",
        "copy": "Copy",
        "copied": "Copied",
        "pair_note": "Whoever runs the gateway has the token. The icon turns green once it is accepted.",
        "caution": (
            "Pair only with a gateway that you trust: its agents act with your logins. "
            "You can pause them at any time from the toolbar."
        ),
    },
    "zh-CN": {
        "sign_in_waiting": "请在 bbridge 扩展中回答",
        "sign_in_waiting_body": (
            "<p>有助手请求使用浏览器 <code>{browser_id}</code>。bbridge 扩展会打开自己的窗口，"
            "由你允许或拒绝。本页绝不会索要令牌。</p>"
            "<p><b>如果没有出现窗口：</b></p><ol>"
            "<li>在装有扩展且使用该 ID 的浏览器中，用新标签页打开本页的地址。</li>"
            '<li>如果还没有这样的浏览器，请<a href="{setup}">安装并配对扩展</a>。</li>'
            "<li>确认扩展的弹出窗口显示已连接，然后刷新本页。</li></ol>"
        ),
        "sign_in_over": "此次登录已过期",
        "sign_in_over_body": "<p>没有授予任何权限。请从助手重新开始。</p>",
        "sign_in_bad_redirect": "此次登录指向错误的地址",
        "sign_in_bad_redirect_body": (
            "<p>它会把访问权限发往助手没有注册过的回调地址，因此已被阻止。没有授予任何权限。</p>"
            "<p>如果是你发起的，请在助手中删除该连接器后重新添加。如果链接是别人发来的，请关闭本页。</p>"
        ),
        "sign_in_bad_request": "此次登录无效",
        "sign_in_bad_request_body": (
            "<p>助手没有在此注册，或其请求不完整、指向其他浏览器。没有授予任何权限。</p>"
            "<p>请在助手中删除该连接器，再用地址 <code>{setup}mcp/{browser_id}</code> 重新添加，"
            "客户端 ID 留空。</p>"
        ),
        "language_name": "简体中文",
        "title": "设置 bbridge",
        "lead": "在你设定的范围内，把此浏览器借给智能体使用。",
        "get_heading": "获取扩展",
        "download": "下载 {} 版",
        "switch_browser": "我使用 {}",
        "load_heading": "加载扩展",
        "load_chromium": (
            "<li>解压并<b>保留该文件夹</b>：浏览器从那里运行扩展。"
            "如果浏览器对下载发出警告，请选择<b>保留</b>。</li>"
            "<li>打开 <code>chrome://extensions</code>（Edge 为 <code>edge://extensions</code>）。</li>"
            "<li>开启<b>开发者模式</b>并保持开启，否则 bbridge 会被停用。</li>"
            "<li>点击<b>加载未打包的扩展程序</b>，选择该文件夹。</li>"
            "<li>在工具栏的拼图菜单中<b>固定</b> bbridge，以便随时暂停。</li>"
        ),
        "note_chromium": "需要 133 或更高版本。智能体工作时，浏览器会显示调试提示栏。",
        "load_firefox": (
            "<li>打开 <code>about:debugging#/runtime/this-firefox</code>。</li>"
            "<li>点击<b>临时加载附加组件…</b>，选择该 zip 文件。请<b>保留该文件</b>："
            "浏览器从那里运行扩展。</li>"
            "<li>如果工具栏上没有它的图标，请在拼图菜单中将其<b>固定</b>。</li>"
        ),
        "note_firefox": (
            "需要 140 或更高版本。Firefox 关闭时会移除临时附加组件；永久安装的方法见手册的 Firefox 页。"
        ),
        "pair_heading": "配对",
        "pair": "扩展的设置页会自动打开。请粘贴网关启动时显示的<b>配对字符串</b>，或输入令牌和以下地址：",
        "address_label": "网关地址",
        "copy": "复制",
        "copied": "已复制",
        "pair_note": "令牌被接受后，图标会变为绿色。令牌可向网关的运行者索取。",
        "caution": "请只与你信任的网关配对：它的智能体会使用你的登录状态。你可以随时从工具栏暂停它们。",
    },
}
