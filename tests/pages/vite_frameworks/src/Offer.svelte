<script>
  const packets = 3;
</script>

<section>
  <button id="svelte">{packets} for two</button>
</section>
