"""Chromium's own accessibility tree, as a second opinion on roles and names."""

import json

INTERACTIVE = {
    "button", "checkbox", "combobox", "link", "listbox", "menuitem", "menuitemcheckbox", "menuitemradio",
    "option", "radio", "searchbox", "slider", "spinbutton", "switch", "tab", "textbox", "treeitem",
    "doc-backlink", "doc-noteref", "DisclosureTriangle",
}  # fmt: skip
# An element is known across browsers by its child indexes, from the body down.
AT = "(path) => path.reduce((element, index) => element?.children[index], document.body)"
SHOWN = f"""(paths) => paths.map({AT}).map((element) => {{
    const {{width, height}} = element.getBoundingClientRect();
    const visible = element.checkVisibility({{opacityProperty: true, visibilityProperty: true}});
    return visible && width > 1 && height > 1 && !element.matches("select option");
}})"""
RENAME = f"""(paths) => paths.map({AT}).forEach((element, index) => {{
    element?.removeAttribute("aria-labelledby");
    element?.setAttribute("aria-label", `node-${{index}}`);
}})"""


def interactive_nodes(tab):
    """(path, role, name) of each visible interactive node, for a tab in Chromium."""
    with tab.browser.session(tab.id) as send:
        document = send("DOM.getDocument", {"depth": -1})["root"]
        tree = send("Accessibility.getFullAXTree")["nodes"]
    body = next(node for node in _elements(_elements(document)[0]) if node["nodeName"] == "BODY")
    paths = dict(_paths(body, []))
    nodes = [
        (paths[node["backendDOMNodeId"]], _role(node), " ".join(node["name"].get("value", "").split()))
        for node in tree
        if not node["ignored"]
        and node["role"]["value"] in INTERACTIVE
        and node.get("backendDOMNodeId") in paths
    ]
    shown = tab.evaluate(f"({SHOWN})({json.dumps([path for path, _, _ in nodes])})")
    return [node for node, is_shown in zip(nodes, shown, strict=True) if is_shown]


def rename(tab, nodes):
    """Call each node `node-N`, so that a snapshot tells exactly which of them have a ref."""
    tab.evaluate(f"({RENAME})({json.dumps([path for path, _, _ in nodes])})")


def _role(node):
    # Chromium has a name of its own for <summary>, which has no ARIA role.
    return node["role"]["value"].replace("DisclosureTriangle", "button")


def _elements(node):
    return [child for child in node.get("children", []) if child["nodeType"] == 1]


def _paths(node, path):
    yield node["backendNodeId"], path
    for index, child in enumerate(_elements(node)):
        yield from _paths(child, [*path, index])
