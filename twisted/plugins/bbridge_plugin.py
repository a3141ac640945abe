from twisted.application.service import ServiceMaker

bbridge = ServiceMaker(
    "bbridge", "bbridge.tap", "A gateway and relay between MCP agents and real browsers.", "bbridge"
)
