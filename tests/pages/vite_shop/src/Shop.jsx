// Three faults are planted here: an exception, a failing request, and an element too wide for a phone.
import { useState } from "react";

export function Shop() {
  const [basket] = useState({ items: null });

  function total() {
    return basket.items.length;
  }

  function reserve() {
    fetch("/api/reserve", { method: "POST" });
  }

  return (
    <main>
      <h1>Seed shop</h1>
      <button onClick={total}>Total</button>
      <button onClick={reserve}>Reserve</button>
      <p id="offer" style={{ width: 700 }}>
        Three packets for the price of two
      </p>
    </main>
  );
}
