"""What an action costs in messages between the background and the page."""

# Counts what pages send on ports and as notices, and each one-off message or script that they must answer.
COUNT_MESSAGES = """((background) => {
    const { tabs, runtime, scripting } = background.chrome;
    const count = () => void background.messages++;
    const { connect, sendMessage } = tabs;
    const { executeScript } = scripting;
    tabs.connect = (...args) => {
        const port = connect(...args);
        port.onMessage.addListener(count);
        return port;
    };
    tabs.sendMessage = (...args) => (count(), sendMessage(...args));
    scripting.executeScript = (...args) => (count(), executeScript(...args));
    // A page also has its new text checked for other sites' secrets, if an earlier test has left any.
    const countNotice = ({ notice }) => void (notice === "find-secrets" || count());
    runtime.onMessage.addListener(countNotice);
    background.stopCounting = () => {
        Object.assign(tabs, { connect, sendMessage });
        Object.assign(scripting, { executeScript });
        runtime.onMessage.removeListener(countNotice);
    };
})"""
RESET = "((background) => background.messages = 0)"
EXPECT = "((background, wanted) => { if (background.messages !== wanted) throw Error(background.messages) })"


def test_a_click_awaits_two_messages_from_the_page_and_a_fill_at_most_three(agent, visit, browser):
    with browser.background() as apply:
        apply(COUNT_MESSAGES, 0)
        try:
            page = visit(
                """<input aria-label="Name"><p id="out"></p>
                <button onclick="out.innerText = `Clicked ${log.push(0)}`">Go</button>""",
                active=True,
            )
            # The first of each may load a script on demand.
            for count in (1, 2):
                apply(RESET, 0)
                assert f"Clicked {count}" in agent.call("browser_click", ref=page.ref("Go"))["text"]
                if count == 2:
                    apply(EXPECT, 2)
                apply(RESET, 0)
                assert (
                    f"Ada {count}"
                    in agent.call("browser_fill", ref=page.ref("Name"), value=f"Ada {count}")["text"]
                )
            # Synthetic text is entered by a request of its own.
            apply(EXPECT, 2 if browser.name == "chromium" else 3)
        finally:
            apply("((background) => background.stopCounting())", 0)
