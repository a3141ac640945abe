<script setup>
import Card from "./Card.vue";
</script>

<template>
  <Card><button id="vue">Basket</button></Card>
</template>
