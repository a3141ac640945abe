import Select from "react-select";

export function Seeds() {
  return (
    <section>
      <button id="react">Reserve</button>
      <Select id="library" options={[]} />
    </section>
  );
}
